"""An alias of `trailtext eval`."""

import runpy
import sys

if __name__ == "__main__":
    sys.argv.insert(1, "eval")
    runpy.run_module("trailtext_cli", run_name="__main__")
