"""The tags of a set of labels, and which may follow which."""

from collections.abc import Sequence

import numpy as np

from nermodels.records import Record
from nermodels.taggers.arrays import Mask
from nermodels.tags import OUTSIDE, Scheme, spans_to_tags


class TagSet:
    def __init__(self, labels: Sequence[str], scheme: Scheme = "bioes") -> None:
        self.labels, self.scheme = labels, scheme
        prefixes = "BI" if scheme == "bio" else "BIES"
        self.names = [OUTSIDE, *(f"{prefix}-{label}" for label in labels for prefix in prefixes)]
        #: The index of each tag's label; -1 for the outside tag.
        self.label = (np.arange(len(self.names)) - 1) // len(prefixes)
        self.prefix = np.array([name[0] for name in self.names])

        unfinished = np.isin(self.prefix, ["B", "I"])
        self.may_start: Mask = ~np.isin(self.prefix, ["I", "E"])
        self.may_end: Mask = ~unfinished | (scheme == "bio")
        #: [tag, next tag]: the two belong to one span.
        self.continues: Mask = np.outer(unfinished, ~self.may_start) & np.equal.outer(
            self.label, self.label
        )
        self.may_follow: Mask = self.continues | np.outer(self.may_end, self.may_start)

    def __len__(self) -> int:
        return len(self.names)

    def allowed(self, records: Sequence[Record]) -> Mask:
        """[character, tag]: which tags count as right.

        That is the gold tag and, on unmarked text, any tag of the record's `unknown_labels`.
        """
        index = {name: position for position, name in enumerate(self.names)}
        rows = []
        for record in records:
            tags = spans_to_tags(record.spans or (), len(record.text), scheme=self.scheme)
            choices = np.eye(len(self), dtype=bool)
            if record.unknown_labels:
                choices[0, 1:] = [name[2:] in record.unknown_labels for name in self.names[1:]]
            rows.append(choices[[index[tag] for tag in tags]])
        return np.concatenate(rows)
