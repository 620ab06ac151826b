"""Tag files: a token and its BIO, BMES or BIOES tag on each line, a blank line after a sentence.

They have no standard, so `recognising` tries each separator on a file's first lines, and `layouts`
works out the columns for that separator. `lines` then splits each line for `reading`.
"""

from nermodels.formats.tagged.reading import read
from nermodels.formats.tagged.recognising import recognises
from nermodels.formats.tagged.writing import write_characters, write_words

__all__ = ["read", "recognises", "write_characters", "write_words"]
