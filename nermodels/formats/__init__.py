"""Reading and writing the files of annotation tools and public corpora."""

from nermodels.formats.reading import read_records
from nermodels.formats.report import Report
from nermodels.formats.source import ReadOptions
from nermodels.formats.writing import WRITERS, WriteOptions, write_records

__all__ = ["WRITERS", "ReadOptions", "Report", "WriteOptions", "read_records", "write_records"]
