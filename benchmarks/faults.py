"""Kill processes, restart services and fill the disk while people label. Run it as root."""

import argparse
import tempfile
from pathlib import Path

from tests.fault_injection import run_with_faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--team", action="store_true", help="on PostgreSQL and Redis")
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = vars(parser.parse_args())
    folder = Path(tempfile.mkdtemp(prefix="zhupi-faults-"))
    print(f"The site's log is in {folder}", flush=True)
    for name, count in sorted(run_with_faults(folder, **options).items()):
        print(f"{count:7} {name}")


if __name__ == "__main__":
    main()
