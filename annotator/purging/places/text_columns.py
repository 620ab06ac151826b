"""Every text or JSON column, and what a purge does with it. A test fails if one is missing."""

from django.db.models import Q

from annotator.corpus.models import Changeset
from annotator.purging.places.base import AUDIT_ACTION, PURGE_JOB, SEARCH_JOB
from annotator.purging.places.label_names import LabelColumns
from annotator.purging.places.masking import Columns, DocumentColumns, MaskedPlace, TermListColumns
from annotator.purging.places.span_codes import CODE_COLUMNS
from nermodels.messages import Message

_OF_SENTENCE = "sentence__document"

MASKED = [
    MaskedPlace(
        "metadata",
        Message("Documents' names, sources and metadata", "文档的名称、来源和元数据"),
        [
            DocumentColumns("corpus.Document", "name source meta", document="pk"),
            Columns(
                "corpus.RepeatedDocument",
                "name source meta lines",
                "changeset__project",
                "document",
            ),
            Columns("corpus.Sentence", "role meta", document="document"),
        ],
    ),
    MaskedPlace(
        "comments",
        Message("Comments, flags and reviewers' notes", "评论、疑问和审核意见"),
        [
            Columns("labelling.Comment", "text reply", document=_OF_SENTENCE),
            Columns("labelling.Decision", "comment example", document=_OF_SENTENCE),
            Columns("labelling.Claim", "note", "author__project", _OF_SENTENCE),
        ],
    ),
    MaskedPlace(
        "guidelines",
        Message("The guidelines and their past versions", "标注规范及其历史版本"),
        [Columns("projects.Project", "guidelines", "pk"), Columns("projects.Guidelines", "text")],
    ),
    MaskedPlace(
        "labels",
        Message("Labels, their examples and their changes", "标签及其示例和更改记录"),
        [
            LabelColumns("projects.Label", "name name_en name_zh definition examples"),
            Columns("curation.LabelChange", "summary before after"),
        ],
    ),
    MaskedPlace(
        "term_lists",
        Message("Term lists", "术语表"),
        [TermListColumns("learning.TermList", "name terms")],
        Message(
            "The terms that hold it go; the others stay.", "删除含有该字符串的术语，其余保留。"
        ),
    ),
    MaskedPlace(
        "names",
        Message("Names of the project, rounds and imported authors", "项目、轮次和导入作者的名称"),
        [
            Columns("projects.Project", "name", "pk", unique="name"),
            Columns("labelling.Round", "name"),
            Columns("labelling.Author", "name", only=Q(user=None), unique="name"),
        ],
    ),
    MaskedPlace(
        "import_records",
        Message(
            "Titles, previews and reports of imports and fixes", "导入和批量修改的标题、预览和报告"
        ),
        [
            Columns("exchange.Upload", "title choices summary report"),
            Columns("corpus.Changeset", "title details", only=~Q(kind=Changeset.Kind.PURGE)),
        ],
    ),
    MaskedPlace(
        "release_cards",
        Message("Releases' names and data cards", "发布版本的名称和数据卡"),
        [Columns("exchange.Release", "name card", unique="name")],
    ),
    MaskedPlace(
        "training_records",
        Message("Training settings, logs and scores", "训练设置、日志和评分"),
        [
            Columns("learning.Plan", "encoder"),
            Columns("learning.Run", "log"),
            Columns("learning.Version", "encoder labels evaluation"),
        ],
    ),
    MaskedPlace(
        "jobs",
        Message("Background jobs", "后台任务"),
        [
            Columns(
                "jobs.Job",
                "params note error result",
                "project_id",
                only=~Q(kind__in=[PURGE_JOB, SEARCH_JOB]),
            )
        ],
    ),
    MaskedPlace(
        "audit",
        Message("The audit log", "审计日志"),
        # Entries for roles and purges name only accounts. They are left out, so that a manager
        # cannot hide who had access by purging a user name.
        [
            Columns(
                "accounts.AuditEntry",
                "summary",
                "project_id",
                only=~Q(action__in=["role", AUDIT_ACTION]),
            )
        ],
    ),
]

#: The other text and JSON columns, and why they need no masking. "*" is all of a table's.
NOT_MASKED = {
    "Its document is deleted, or its stored files are, if they hold the string": {
        "corpus.Sentence": "text",
        "corpus.Entity": "text",
        "exchange.Upload": "files",
    },
    "The terminology is written anew, with the string masked": {
        "terminology.Terminology": "name",
        "terminology.StoredConcept": "code name synonyms",
        "terminology.IndexPart": "content",
    },
    "Its only words are the codes of spans, which `SpanCodes` masks": CODE_COLUMNS,
    "It belongs to an account or to the installation, and to no project": {
        "accounts.User": "*",
        "accounts.Link": "*",
        "accounts.Token": "*",
        "accounts.AuditEntry": "actor",
        "jobs.Worker": "*",
    },
    "It holds offsets, ids, figures or the program's own words": {
        "accounts.AuditEntry": "action",
        "corpus.Changeset": "kind",
        "corpus.RepeatedDocument": "sentence_ids split",
        "exchange.Release": "path sha256 sentence_ids",
        "jobs.Job": "kind key",
        "labelling.Annotation": "suggested in_pass",
        "suggestions.StoredProposal": "candidates",
        "suggestions.StoredSuggester": "kind name",
        "learning.Plan": "model",
        "learning.Run": "model curve",
        "learning.LearningState": "pool_pass",
        "learning.Version": "model weights merged_labels imports score verdict",
        "projects.Label": "key colour absences applies_to pairs earlier_scopes",
        "review.Comparison": "pairs spans characters",
        "review.ReviewState": "compared_labels",
        "review.InconsistentTerm": "uses",
        "trash.PendingDeletion": "path",
    },
}
