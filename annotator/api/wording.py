"""What people call the API's fields and their values, in errors, conflicts and the audit log."""

from typing import Any

from nermodels.messages import Message

FIELD_NAMES = {
    "annotator": Message("Annotator", "标注员"),
    "answer_columns": Message("Answer columns", "回答列"),
    "applies_to": Message("Applies to", "适用的标签"),
    "attributes": Message("Attributes", "属性"),
    "authors": Message("People", "人员"),
    "categories": Message("Categories", "类别"),
    "check_share": Message("Check sentences", "抽查句比例"),
    "code_column": Message("Code column", "编码列"),
    "codes": Message("Codes", "编码"),
    "colour": Message("Colour", "颜色"),
    "comment": Message("Comment", "意见"),
    "count": Message("Number", "数量"),
    "daily_at": Message("Time of training (UTC)", "训练时间（UTC）"),
    "definition": Message("Definition", "定义"),
    "encoder": Message("Pretrained encoder", "预训练编码器"),
    "encoding": Message("Encoding", "编码"),
    "end": Message("End", "终点"),
    "examples": Message("Examples", "示例"),
    "file": Message("File", "文件"),
    "files": Message("Files", "文件"),
    "folds": Message("Folds", "折数"),
    "format": Message("Format", "格式"),
    "guidelines": Message("Guidelines", "标注规范"),
    "is_default": Message("Default", "默认值"),
    "key": Message("Key", "快捷键"),
    "label": Message("Label", "标签"),
    "labels": Message("Labels", "标签"),
    "limit": Message("Rows on a page", "每页条数"),
    "model": Message("Model", "模型"),
    "name": Message("Name", "名称"),
    "name_column": Message("Name column", "名称列"),
    "name_en": Message("English name", "英文名"),
    "name_zh": Message("Chinese name", "中文名"),
    "new_sentences": Message("New sentences needed", "所需新增句数"),
    "note": Message("Note", "说明"),
    "offset": Message("Rows to skip", "跳过的条数"),
    "old_password": Message("Current password", "当前密码"),
    "order": Message("Order of the queue", "队列顺序"),
    "overlap_people": Message("People for each shared sentence", "每个重复标注句的人数"),
    "overlap_share": Message("Shared sentences", "重复标注比例"),
    "pairs": Message("Label pairs", "标签对"),
    "password": Message("Password", "密码"),
    "paths": Message("Paths", "路径"),
    "question_columns": Message("Question columns", "问题列"),
    "relations": Message("Relations", "关系"),
    "require_review": Message("Review every annotation", "所有标注均须审核"),
    "role": Message("Role", "角色"),
    "schedule": Message("When to train", "何时训练"),
    "seed": Message("Seed", "随机种子"),
    "several_categories": Message("Several categories for a sentence", "一句可有多个类别"),
    "sheet": Message("Sheet", "工作表"),
    "since": Message("First day", "起始日期"),
    "source": Message("Source", "来源"),
    "spans": Message("Spans", "标注"),
    "split": Message("Split", "划分"),
    "start": Message("Start", "起点"),
    "synonym_columns": Message("Synonym columns", "同义词列"),
    "term": Message("Term", "术语"),
    "text": Message("Text", "文本"),
    "threshold": Message("Lowest F1", "最低 F1"),
    "until": Message("Last day", "截止日期"),
    "username": Message("Name", "用户名"),
    "users": Message("People", "人员"),
    "values": Message("Values", "取值"),
    "warn_punctuation": Message("Warn on punctuation inside a span", "标注中含标点时提醒"),
}
CHOICE_NAMES = {
    "order": {
        "active": Message("most informative first", "最有价值优先"),
        "random": Message("random", "随机"),
        "file": Message("as in the files", "按文件顺序"),
    },
    "role": {
        "annotator": Message("annotator", "标注员"),
        "reviewer": Message("reviewer", "审核员"),
        "manager": Message("manager", "负责人"),
    },
    "schedule": {
        "new_data": Message("whenever enough is new", "新增数据足够时"),
        "daily": Message("once a day", "每天一次"),
        "manual": Message("only when asked", "仅手动"),
    },
}
#: Settings of many lines. They are merged line by line, and may quote patients.
PROSE_FIELDS = {"guidelines", "definition", "examples"}


def describe_change(field: str, old: Any, new: Any) -> Message:
    """As in "Shared sentences: 10% → 25%". Prose is named, and never quoted."""
    name = FIELD_NAMES.get(field, Message("A setting", "设置"))
    if field in PROSE_FIELDS or isinstance(old or new, list):  # other lists hold only ids
        return name
    before, after = _describe_value(field, old), _describe_value(field, new)
    return Message(f"{name.en}: {before.en} → {after.en}", f"{name.zh}：{before.zh} → {after.zh}")


def _describe_value(field: str, value: Any) -> Message:
    if value is None:
        return Message("automatic", "自动")
    if value == "":
        return Message("none", "无")
    if isinstance(value, bool):
        return Message("on", "开") if value else Message("off", "关")
    text = f"{value * 100:g}%" if isinstance(value, float) else str(value)
    return CHOICE_NAMES.get(field, {}).get(text, Message(text, text))
