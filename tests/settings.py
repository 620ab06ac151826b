"""The product's settings, on a throw-away data folder. TEST_DATABASE_URL chooses PostgreSQL."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("ZHUPI_") and name != "ZHUPI_SHARED"]:
    del os.environ[name]
os.environ["ZHUPI_DATA"] = tempfile.mkdtemp(prefix="zhupi-test-")
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = ""
atexit.register(shutil.rmtree, os.environ["ZHUPI_DATA"], ignore_errors=True)

from annotator.settings import *  # noqa: E402, F403
from annotator.settings import DATA_DIR, DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:  # a file, so that threads lock it as they do in a real site
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
