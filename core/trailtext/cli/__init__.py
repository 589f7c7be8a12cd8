"""An alias that keeps `python -m trailtext.cli.stack.conda` working."""
