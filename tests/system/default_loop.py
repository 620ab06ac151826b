"""Uses every entry point with its defaults, in the folder given. `test_privacy` watches it."""

import io
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.livesite import ROOT, LiveSite, wait_for

CORPUS = ROOT / "annotator/demo/tcm.jsonl"
PYTHON_API = """
import nermodels
print(nermodels.load("downloaded").tag("头痛三天"))
"""


def use_the_site(folder):
    with LiveSite(folder) as site:
        admin = site.create_admin()
        site.command("import", "医案", CORPUS, "--create")
        project = admin.call("GET", "projects")[0]["id"]
        at = f"projects/{project}"
        job = admin.finish(project, admin.call("POST", f"{at}/training")["id"])
        assert job["state"] == "done", job["error"]
        number = job["result"]["version"]
        tagged = admin.call("POST", f"{at}/predict", {"text": "头痛三天", "version": number})
        assert tagged["model"] == "bilstm-att-crf"
        wait_for(lambda: admin.call("GET", f"{at}/learning/pool")["preannotated"], seconds=900)
        assert admin.call("POST", f"{at}/queue", {"count": 3})["sentences"]
        download = admin.get(f"{at}/models/{number}/download").content
        zipfile.ZipFile(io.BytesIO(download)).extractall(folder / "downloaded")
        site.command("export", "医案", "--to", "jsonl", "-o", folder / "export.jsonl")
        site.command("backup", folder / "backup.zip")

        for page in (admin.get(site.url), admin.get("docs")):  # what a browser would then fetch
            addresses = re.findall(r'(?:src|href)="([^"]*)"', page.text)
            assert addresses and all(re.match("/[^/]", each) for each in addresses), addresses
            assert "default-src 'self';" in page.headers["Content-Security-Policy"] + ";"


def use_the_library(folder, encoder):
    train = ["train", "--model", "roberta-c", "--encoder", encoder, "--epochs", "1"]
    for arguments in (
        ["-c", PYTHON_API],
        ["-m", "nermodels", *train, "--train", "export.jsonl", "-o", "roberta"],
        ["-m", "nermodels", "predict", "roberta", CORPUS, "-o", "predicted.jsonl"],
    ):
        subprocess.run([sys.executable, *arguments], cwd=folder, check=True)


if __name__ == "__main__":
    use_the_site(Path(sys.argv[1]))
    use_the_library(Path(sys.argv[1]), sys.argv[2])
