"""The API in this process, on real stores, with no worker behind it and no inbox consumer."""

from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from trailtext_api.app import create_app


@pytest.fixture
def open_api(settings):
    """`open_api(field=value)` is a client, with the admin token, of an app with those settings."""
    with ExitStack() as cleanup:

        def open_api(**changes):
            app = create_app(settings.model_copy(update=changes))
            cleanup.callback(app.state.services.runtime.close)
            token = settings.secret("admin_token")
            return TestClient(app, headers={"Authorization": f"Bearer {token}"})

        yield open_api


@pytest.fixture
def api(open_api):
    return open_api()
