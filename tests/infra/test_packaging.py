import re
import shutil
import subprocess
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def test_the_lock_file_names_only_public_pypi():
    hosts = set(re.findall(r"\w+://[^/\"]*", (ROOT / "uv.lock").read_text()))
    assert hosts == {"https://pypi.org", "https://files.pythonhosted.org"}


def test_the_lock_file_has_every_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wanted = project["project"]["dependencies"] + project["dependency-groups"]["dev"]
    locked = {p["name"] for p in tomllib.loads((ROOT / "uv.lock").read_text())["package"]}
    assert {re.match(r"[\w-]+", requirement)[0].lower() for requirement in wanted} <= locked


@pytest.mark.skipif(not shutil.which("uv"), reason="needs uv, which ./run test provides")
def test_a_wheel_holds_every_file_of_the_four_packages(tmp_path):
    build = ["uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT]
    # The build backend is in uv's cache from installing the project, as a rule.
    if subprocess.run([*build, "--offline"], capture_output=True).returncode:
        subprocess.run(build, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = set(wheel.namelist())
    sources = {
        path.relative_to(ROOT / top).as_posix()
        for top in ("core", "api", "workers", "cli")
        for path in (ROOT / top).glob("trailtext*/**/*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    assert "trailtext/geography/data/trails/pct.csv" in sources
    assert sources <= packed
