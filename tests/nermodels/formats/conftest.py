from typing import NamedTuple

import pytest

from nermodels.formats import ReadOptions, Report, read_records
from nermodels.messages import UserError


class Reading(NamedTuple):
    records: list
    report: Report

    @property
    def texts(self):
        return [record.text for record in self.records]

    @property
    def entities(self):
        """For each record, its words and labels, or None if it is not labelled."""
        return [
            None if r.spans is None else [(r.text[s.start : s.end], s.label) for s in r.spans]
            for r in self.records
        ]

    @property
    def notes(self):
        """For each kind of repair, how many there were and on which lines."""
        return {
            kind.name: (count, [place.number for place, _ in self.report.places[kind]])
            for kind, count in self.report.counts.items()
        }


@pytest.fixture(scope="session")
def read_path():
    def read_path(*paths, **options):
        report = Report()
        records = read_records(*paths, options=ReadOptions(**options), report=report)
        return Reading(list(records), report)

    return read_path


@pytest.fixture(scope="session")
def read(tmp_path_factory, read_path):
    """Read text or bytes as a file, whose name by default says nothing of its format."""
    folder = tmp_path_factory.mktemp("files")

    def read(content, name="data", **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_path(folder / name, **options)

    return read


@pytest.fixture(scope="session")
def refusal(read):
    def refusal(*args, **options):
        with pytest.raises(UserError) as caught:
            read(*args, **options)
        assert caught.value.message.zh != caught.value.message.en
        return str(caught.value)

    return refusal
