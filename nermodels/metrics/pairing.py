"""Finding each gold record's prediction in another file."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from nermodels.markup import Markup
from nermodels.messages import UserError
from nermodels.records import Record


def pair_predictions(gold: Sequence[Record], predicted: Iterable[Record]) -> list[Markup]:
    """Match by text, and repeated texts in order, so that a reordered file scores the same."""
    waiting: defaultdict[str, deque[Markup]] = defaultdict(deque)
    for record in predicted:
        markup = record.markup
        if markup is None:
            markup = Markup([suggestion.span for suggestion in record.suggestions])
        waiting[record.text].append(markup)
    paired = []
    for number, record in enumerate(gold, 1):
        answers = waiting[record.text]
        if not answers and record.markup is not None:
            raise UserError(
                f"No prediction has the text of gold record {number}. Predict on the gold file.",
                f"没有与第 {number} 条标准记录文本相同的预测。请对标准文件本身做预测。",
            )
        paired.append(answers.popleft() if answers else Markup())
    return paired
