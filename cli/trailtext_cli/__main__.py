"""`python -m trailtext_cli` is the `trailtext` command."""

from trailtext_cli.main import app

if __name__ == "__main__":
    app(prog_name="trailtext")
