"""An alias of `trailtext render`."""

import runpy
import sys

if __name__ == "__main__":
    sys.argv.insert(1, "render")
    runpy.run_module("trailtext_cli", run_name="__main__")
