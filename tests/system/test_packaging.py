"""The installed package runs the site, with neither the checkout nor Node in reach."""

import os
import re
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest

from tests.livesite import ROOT, Api, LiveSite
from tests.services import find_program


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *arguments, "--no-deps", "-q"], check=True)


def test_the_changelog_begins_with_the_version_of_the_package():
    package = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    headings = re.findall(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"), re.M)
    assert headings[0] == package["version"]


@pytest.mark.parametrize("source", ["git URL", "wheel"])
def test_an_installed_site_runs(tmp_path, source):
    find_program("git")
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        pip("wheel", package, "-w", tmp_path)
        (package,) = tmp_path.glob("zhupi-*.whl")
    home = tmp_path / "environment"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home], check=True)
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    pip("--python", home, "install", package)
    # The dependencies are borrowed from here. A .pth file leaves the checkout's editable link out.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    program = [str(Path(paths["scripts"], "zhupi"))]
    with LiveSite(
        tmp_path, "--demo", program=program, PATH=paths["scripts"], PYTHONPATH=""
    ) as site:
        client = Api(site.url)
        script = re.search(r'src="(/static/[^"]+\.js)"', client.get(site.url).text)[1]
        assert client.get(site.url + script).status_code == 200
        assert len(site.create_admin().call("GET", "projects")) == 3
        where = site.command("shell", "-c", "import annotator; print(annotator.__file__)").stdout
        assert os.fspath(home) in where
