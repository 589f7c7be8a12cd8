"""An alias of `trailtext trails`."""

import runpy
import sys

if __name__ == "__main__":
    sys.argv.insert(1, "trails")
    runpy.run_module("trailtext_cli", run_name="__main__")
