import socket
from typing import Any

from annotator.commands import Command as Base
from annotator.jobs.control import live_workers
from nermodels.messages import UserError


class Command(Base):
    def handle(self, **_: Any) -> None:
        if not live_workers().filter(name__endswith=f"@{socket.gethostname()}").exists():
            raise UserError("No background process runs here.", "本机没有运行中的后台进程。")
