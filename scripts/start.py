"""Install what is needed and start the site. Options go to `zhupi up`."""

import sys

from environment import ROOT, become, install

install()
become(str(ROOT / "manage.py"), "up", *sys.argv[1:])
