"""Writes docs/settings.md: `python -m tests.settings_page`."""

from pathlib import Path

from pydantic import SecretStr

from trailtext.settings import Settings

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"
SECTIONS = {
    "public_url": "The service",
    "redis_url": "Stores",
    "anthropic_api_key": "The model",
    "twilio_account_sid": "SMS",
    "tool_wait_s": "Limits",
    "feed_mirror": "Feeds",
    "renderer": "Maps",
    "watch_interval_s": "Watches",
}
HEAD = """# Settings

Write settings as `NAME=value` lines in a file, or set them as environment variables. Every command
but `demo` looks in three places, and the first that has a value wins:

1. The environment.
2. `.env` in the current folder.
3. `settings.env` in the data directory.

Values are trimmed, and an empty one counts as unset. A relative path in a file starts from that
file's folder. Restart the service after a change. `trailtext doctor` checks the settings and says
where each came from.

Names that end in `_S` are seconds, and prices are US dollars. No secret has a default.

This page is generated from `settings.py` by `python -m tests.settings_page`.
"""


def page():
    lines = [HEAD.rstrip()]
    for name, field in Settings.model_fields.items():
        if name in SECTIONS:
            lines += ["", f"## {SECTIONS[name]}", "", "| Variable | Default | Meaning |"]
            lines += ["|---|---|---|"]
        default = field.default
        default = default.get_secret_value() if isinstance(default, SecretStr) else default
        default = str(default).lower() if isinstance(default, bool) else default
        shown = "" if default is None else f"`{default}`"
        meaning = " ".join(field.description.split())
        lines.append(f"| `{Settings.variable(name)}` | {shown} | {meaning} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page())
