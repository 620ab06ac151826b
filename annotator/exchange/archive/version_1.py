"""Working out, from the times of events, what archives of version 1 did not record."""

from annotator.exchange.archive import schema


def upgrade_sentence(sentence: schema.Sentence, *, require_review: bool) -> None:
    """Fill in `review_waived`, `informed` and each annotation's `is_independent`."""
    if require_review and sentence.accepted_at:
        sentence.review_waived = all(d.in_bulk or d.undone_at for d in sentence.decisions)
    feedback: list[schema.Comment | schema.Decision] = [*sentence.comments]
    feedback += [decision for decision in sentence.decisions if not decision.in_bulk]
    annotators = set()
    for annotation in sentence.annotations:
        if annotation.author in annotators and not annotation.imported:
            from_others = (each for each in feedback if each.author != annotation.author)
            annotation.is_independent = all(
                each.created_at > annotation.created_at for each in from_others
            )
        if any(shown.source == "accepted" for shown in annotation.suggested or ()):
            annotation.is_independent = False
        annotators.add(annotation.author)
    # A comment by someone who did not label the sentence may be a reviewer's, sending it back.
    if {comment.author for comment in sentence.comments} - annotators:
        sentence.informed = sorted(annotators)
