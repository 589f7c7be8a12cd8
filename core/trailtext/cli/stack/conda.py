"""An alias of `python -m trailtext_cli.stack.conda`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("trailtext_cli.stack.conda", run_name="__main__")
