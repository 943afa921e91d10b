"""Runs the command line for `python -m d3dfootprint`."""

import sys

from .cli import main

sys.exit(main())
