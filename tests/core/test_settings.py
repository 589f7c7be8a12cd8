import pytest

from tests.settings_page import PAGE, page
from trailtext.errors import Misconfigured
from trailtext.settings import load_settings


def test_the_settings_page_is_current():
    assert PAGE.read_text() == page(), "run `python -m tests.settings_page`"


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("TRAILTEXT_FEED_REFRESH_S", "soon"),
        ("TRAILTEXT_PUBLIC_URL", "sms.example.org"),
        ("TRAILTEXT_RENDERER", "crayon"),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(Misconfigured, match=variable):
        load_settings()


def test_an_empty_variable_is_unset_and_a_missing_secret_is_named(monkeypatch):
    monkeypatch.setenv("TRAILTEXT_ADMIN_TOKEN", "")
    with pytest.raises(Misconfigured, match="TRAILTEXT_ADMIN_TOKEN"):
        load_settings().secret("admin_token")


def test_a_mirror_takes_the_host_as_its_first_folder(monkeypatch):
    monkeypatch.setenv("TRAILTEXT_FEED_MIRROR", "http://127.0.0.1:9/")
    assert load_settings().mirrored("https://host/a?b") == "http://127.0.0.1:9/host/a?b"
