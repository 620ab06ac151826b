"""All the files of a large upload, kept in one temporary file.

Django holds each open in a file of its own, and a process may open only 256 on macOS and often
1,024 on Linux, which is fewer than a folder of brat files has.
"""

import io
import tempfile
from typing import IO, Any, cast

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler


class _SpooledFile(io.RawIOBase):
    """One upload's bytes within the shared `spool`, which closes when no `open_files` remain."""

    def __init__(self, spool: IO[bytes], open_files: set[int]) -> None:
        self.spool, self.open_files = spool, open_files
        self.start = spool.seek(0, io.SEEK_END)
        self.size = self.position = 0
        open_files.add(id(self))

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.position = max(0, offset + (0, self.position, self.size)[whence])
        return self.position

    def readinto(self, buffer: Any) -> int:
        self.spool.seek(self.start + self.position)
        data = self.spool.read(max(0, min(len(buffer), self.size - self.position)))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)

    def close(self) -> None:
        super().close()
        self.open_files.discard(id(self))
        if not self.open_files:
            self.spool.close()


class SpoolingUploadHandler(FileUploadHandler):
    file: _SpooledFile

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        if hasattr(self, "file"):
            self.file = _SpooledFile(self.file.spool, self.file.open_files)
        else:
            self.file = _SpooledFile(tempfile.TemporaryFile(), set())  # noqa: SIM115

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.file.size += self.file.spool.write(raw_data)

    def file_complete(self, file_size: int) -> UploadedFile[Any]:
        part = cast("IO[bytes]", self.file)
        return UploadedFile(part, self.file_name, self.content_type, file_size, self.charset)

    def upload_interrupted(self) -> None:
        if hasattr(self, "file"):
            self.file.close()
