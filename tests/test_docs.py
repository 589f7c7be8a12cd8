"""The manual's links lead somewhere, and the files that it names exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
PACKAGES = {
    "core": "core/trailtext",
    "api": "api/trailtext_api",
    "workers": "workers/trailtext_workers",
}


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)$", page.read_text())
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    text, broken = page.read_text(), []
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{name}#{anchor}")
    paths = re.findall(r"`((?:core|api|workers|cli|tests|benchmarks|examples)/[\w/.]*)`", text)
    assert broken + [path for path in paths if not (ROOT / path).exists()] == []


def test_the_walk_from_webhook_to_jpeg_names_real_files():
    text = (ROOT / "docs/architecture.md").read_text()
    steps = re.findall(r"(?m)^\| (core|api|workers) \| `(.+?)` \|", text)
    assert len(steps) > 10
    assert [name for part, name in steps if not (ROOT / PACKAGES[part] / name).exists()] == []
