import pytest

from tests.workers.datasets.shelf import Shelf


@pytest.fixture
def shelf(runtime):
    shelf = Shelf(runtime)
    yield shelf
    shelf.context.http.close()
