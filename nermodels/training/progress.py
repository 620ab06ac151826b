"""What a training run tells its caller as it goes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from nermodels.messages import Message


class Download(NamedTuple):
    """Bytes of the file that is being fetched. Both are 0 until the hub answers."""

    done: int
    total: int

    @property
    def share(self) -> float:
        """The share of the weights that has arrived. It is 0 for the small files before them."""
        return self.done / self.total if self.total > 2e6 else 0

    def describe(self) -> Message:
        size = f"{self.done / 1e6:,.0f} / {self.total / 1e6:,.0f} MB"
        if not self.share:
            return Message("Downloading the encoder", "正在下载编码器")
        return Message(f"Downloading the encoder: {size}", f"正在下载编码器：{size}")


@dataclass(frozen=True, slots=True)
class Progress:
    """`loss` (for each character) and `dev_f1` are given only as an epoch ends."""

    fraction: float
    epoch: int
    loss: float | None = None
    dev_f1: float | None = None
    #: Given only while an encoder is being downloaded.
    download: Download | None = None


def report_stage(
    report: Callable[[Progress], None], start: float, end: float
) -> Callable[[Progress], None]:
    """Report a stage's progress as a stretch of the whole run's."""
    return lambda now: report(replace(now, fraction=start + now.fraction * (end - start)))
