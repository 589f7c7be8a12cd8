import pytest

from trailtext_workers.places.prebuilt import PackedDict, prebuilt

TOWNS = {"bend": [1], "bend river": [2, 3], "cañon": [4]}


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Loads the index as a new process would, and gives it with the count of builds so far."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    builds = []

    def towns():
        builds.append(1)
        return PackedDict(TOWNS)

    return lambda: (dict(prebuilt(towns)()), len(builds))


def test_an_index_is_built_once_and_again_if_its_file_is_cut_short(start, tmp_path):
    assert start() == start() == (TOWNS, 1)
    (path,) = (tmp_path / "trailtext" / "indexes").iterdir()
    path.write_bytes(path.read_bytes()[:-3])
    assert start() == start() == (TOWNS, 2)


def test_it_is_built_each_time_if_it_cannot_be_kept(start, tmp_path):
    (tmp_path / "trailtext").touch()
    assert (start(), start()) == ((TOWNS, 1), (TOWNS, 2))


@pytest.mark.parametrize("key", ["", "ben", "bend rivers", "bend\0", "zzz", "\ud800"])
def test_only_an_exact_key_is_found(key):
    assert key not in PackedDict(TOWNS)
