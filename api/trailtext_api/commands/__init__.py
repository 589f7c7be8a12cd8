"""An alias that keeps `python -m trailtext_api.commands.eval` working."""
