"""Have schemathesis look for server errors in a throw-away site. `pip install schemathesis`."""

import argparse
import subprocess
import sys
import tempfile
from contextlib import ExitStack

from tests.livesite import LiveSite
from tests.samples import sample_rows
from tests.services import team_services

#: These take away the project or the token that the others need, so they go last.
DESTRUCTIVE = "deletion|tokens/"
OPTIONS = "--checks not_a_server_error --phases coverage,fuzzing --no-shrink".split()  # noqa: SIM905


def finds_errors(site: LiveSite, examples: int, seed: int) -> bool:
    admin = site.create_admin()
    admin.call("POST", "projects", {"name": "fuzz", "template": "medical-qa"})
    admin.call("PATCH", "projects/1/learning", {"model": "crf", "schedule": "manual"})
    admin.load(1, sample_rows(30) + sample_rows(30, first=30, labelled=False))
    admin.finish(1, admin.call("POST", "projects/1/training")["id"])
    token = admin.call("POST", "tokens", {"name": "fuzz"})["token"]
    (site.folder / "schemathesis.toml").write_text('[parameters]\n"path.project_id" = 1\n')
    command = ["schemathesis", "run", f"{site.url}/api/schema", *OPTIONS]
    command += ["-H", f"Authorization: Bearer {token}", "-n", str(examples), "--seed", str(seed)]
    codes = [
        subprocess.run([*command, f"--{which}-path-regex", DESTRUCTIVE], cwd=site.folder).returncode
        for which in ("exclude", "include")
    ]
    print(site.output)
    return any(codes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--team", action="store_true", help="on PostgreSQL and Redis")
    parser.add_argument("--examples", type=int, default=15, help="random ones, for each endpoint")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        settings = stack.enter_context(team_services())[0] if arguments.team else {}
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        # A made-up encoder's name must not be asked of the hub.
        site = stack.enter_context(LiveSite(folder, **settings, HF_HUB_OFFLINE="1"))
        sys.exit(finds_errors(site, arguments.examples, arguments.seed))


if __name__ == "__main__":
    main()
