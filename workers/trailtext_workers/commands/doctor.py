"""An alias of `trailtext doctor`."""

import runpy
import sys

if __name__ == "__main__":
    sys.argv.insert(1, "doctor")
    runpy.run_module("trailtext_cli", run_name="__main__")
