"""What a file may hold. Each limit lies well above real use."""

from nermodels.messages import UserError

MEGABYTE = 1 << 20
#: One file, or everything in one zip or workbook once it is unpacked.
FILE_BYTES = 1024 * MEGABYTE
#: A JSON array or a workbook's sheet, which are held in memory whole.
WHOLE_FILE_BYTES = 512 * MEGABYTE
FILES = 250_000
CELLS = 50_000_000
TEXT_CHARACTERS = 1_000_000
LABEL_CHARACTERS = 100
ATTRIBUTES_OF_A_SPAN = 100
CATEGORIES_OF_A_TEXT = 1_000
RELATIONS_OF_A_TEXT = 1_000_000
#: Levels of JSON metadata, and of YEDDA marks inside marks.
NESTING = 32


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        found, most = -(-size // MEGABYTE), limit // MEGABYTE
        raise UserError(
            f"{name} holds {found:,} MB, and the limit is {most:,} MB. Split it up.",
            f"{name} 的内容有 {found:,} MB，超过了 {most:,} MB 的上限。请拆分成较小的文件。",
        )


def is_label(name: str) -> bool:
    """Whether a name is one line, and short enough."""
    return len(name) <= LABEL_CHARACTERS and (name.isprintable() or min(name) >= " ")


def too_deep() -> UserError:
    return UserError(
        f"It is nested more than {NESTING} levels deep.", f"嵌套超过了 {NESTING} 层的上限。"
    )
