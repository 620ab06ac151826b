"""Install what is needed and run the tests. Options go to pytest."""

import os
import sys

from environment import ROOT, become, install

install("[test]")
os.chdir(ROOT)
become("-m", "pytest", *sys.argv[1:])
