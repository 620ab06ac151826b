import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora and sample files, which are not part of the repository."""
    folder = Path(os.environ.get("ZHUPI_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "corpora").is_dir():
        pytest.skip("the public corpora are absent: set ZHUPI_SHARED to their folder")
    return folder
