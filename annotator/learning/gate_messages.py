"""The gate's decision about a version, in words."""

from annotator.learning.models import Version
from nermodels.messages import Message
from nermodels.metrics.text import percent
from nermodels.suggestions.gate import ENOUGH_SPANS, GateVerdict


def explain_verdict(version: Version) -> Message:
    if version.is_withdrawn:
        return Message(
            "Withdrawn, because it may have learnt from a document that was purged.",
            "已撤回：它可能学习过已被彻底删除的文档。",
        )
    own, theirs = (percent(f1 or 0) for f1 in (version.score["f1"], version.baseline_f1))
    spans = version.score["correct"] + version.score["missed"]
    en = f"F1 {own} against version {version.baseline}'s {theirs} on the same held-out set"
    zh = f"在同一留出集上 F1 为 {own}，版本 {version.baseline} 为 {theirs}"
    words: dict[str, Message] = {
        GateVerdict.FIRST: Message(
            "Served, as there was no model to compare it with.", "已启用：此前没有可比较的模型。"
        ),
        GateVerdict.UNPROVEN: Message(
            f"Served as the newest, since it is not clearly worse: the held-out set has {spans} "
            f"spans, and a close comparison needs {ENOUGH_SPANS}.",
            f"未见明显变差，作为最新版本启用：留出集只有 {spans} 个实体，"
            f"细致比较需要 {ENOUGH_SPANS} 个。",
        ),
        GateVerdict.NO_WORSE: Message(f"Served: {en}.", f"已启用：{zh}。"),
        GateVerdict.JOINS: Message(
            f"Served beside the quick model, which it is close enough to help: {en}.",
            f"已与快速模型一同启用，两者水平接近、可以互补：{zh}。",
        ),
        GateVerdict.WORSE: Message(f"Not served: {en}.", f"未启用：{zh}。"),
        Version.UNDONE: Message(
            "Set aside: it learnt from an import or a merge of labels that has been undone.",
            "已搁置：它学习过的某次导入或标签合并已被撤销。",
        ),
        Version.OVERTAKEN: Message(
            "Not served: the served version was changed while this one trained.",
            "未启用：训练期间已有人更换了启用的版本。",
        ),
    }
    return words[version.verdict]
