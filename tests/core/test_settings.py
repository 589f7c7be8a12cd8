import pytest

from tests.settings_page import PAGE, page
from trailtext.errors import Misconfigured
from trailtext.settings import load_settings
from trailtext_cli.stack.environment import configured, for_children


def test_the_settings_page_is_current():
    assert PAGE.read_text() == page(), "run `python -m tests.settings_page`"


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("TRAILTEXT_FEED_REFRESH_S", "soon"),
        ("TRAILTEXT_PUBLIC_URL", "sms.example.org"),
        ("TRAILTEXT_PUBLIC_URL", "https://sms.example.org/sms"),
        ("TRAILTEXT_PUBLIC_URL", "https://sms.example.org/sms/#rc=5&rp=all"),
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


@pytest.fixture
def folder(monkeypatch, tmp_path):
    """The current folder, with the settings files turned on and `data` as the data directory."""
    monkeypatch.delenv("TRAILTEXT_SETTINGS_FILES")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    return tmp_path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "line",
    [
        "TRAILTEXT_CONTACT=josé@example.org",
        'export TRAILTEXT_CONTACT="josé@example.org"  # ours',
        "  trailtext_contact = 'josé@example.org '",
        "TRAILTEXT_CONTACT=“josé@example.org”",
    ],
)
def test_a_file_is_read_as_editors_and_shells_write_it(folder, line, encoding):
    (folder / ".env").write_bytes(f"{line}\r\nnot ours\r\nTRAILTEXT_MODEL=\r\n".encode(encoding))
    assert load_settings().contact == "josé@example.org"


def test_text_copied_from_a_web_page_has_plain_spaces(folder):
    (folder / ".env").write_text("export\xa0TRAILTEXT_HOME_TRAIL=Teal\xa0Ridge\xa0#\xa0ours")
    assert load_settings().home_trail == "Teal Ridge"


@pytest.mark.parametrize("field", ["sources_file", "phrasebook_file", "sentence_model_dir"])
def test_a_path_is_relative_to_the_file_that_gives_it(folder, field):
    (folder / "data/settings.env").write_text(f"TRAILTEXT_{field.upper()}=ours")
    assert getattr(load_settings(folder / "data"), field) == folder / "data/ours"


def test_the_environment_wins_then_the_folder_then_the_data_directory(folder, monkeypatch):
    (folder / ".env").write_text("TRAILTEXT_DATA_DIR=data\nTRAILTEXT_MODEL=b\nTWILIO_FROM=b")
    (folder / "data/settings.env").write_text(
        "TRAILTEXT_MODEL=c\nTWILIO_FROM=c\nTRAILTEXT_SOURCES_FILE=ours.toml"
    )
    monkeypatch.setenv("TRAILTEXT_MODEL", " a\r")
    monkeypatch.setenv("TWILIO_FROM", "\r")
    settings = load_settings()
    assert (settings.model, settings.twilio_from) == ("a", "b")
    assert settings.sources_file == folder / "data/ours.toml"
    assert load_settings(folder / "elsewhere").sources_file is None


def test_a_stacks_processes_get_the_settings_and_do_not_read_the_files_again(folder, monkeypatch):
    (folder / ".env").write_text("TRAILTEXT_CONTACT=first")
    for name, value in for_children(configured()).items():
        monkeypatch.setenv(name, value)
    (folder / ".env").write_text("TRAILTEXT_CONTACT=second\nTWILIO_FROM=added")
    assert (load_settings().contact, load_settings().twilio_from) == ("first", None)


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("TRAILTEXT_PUBLICURL", "TRAILTEXT_PUBLIC_URL"),
        ("PUBLIC_URL", "TRAILTEXT_PUBLIC_URL"),
        ("TWILIO_TOKEN", "TWILIO_AUTH_TOKEN"),
    ],
)
def test_an_unknown_name_is_told_with_the_nearest_real_one(folder, capsys, name, meant):
    (folder / ".env").write_text(f"{name}=x\nEDITOR=vi\nTRAILTEXT_API_PORT=80")
    load_settings()
    expected = f"Warning: {name} in {folder / '.env'} is not a setting. Did you mean {meant}?\n"
    assert capsys.readouterr().err == expected


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (".env", "A=b\n\nTRAILTEXT_CONTACT: me", r"\.env, line 3"),
        (".env", 'TWILIO_FROM="+1202', r"\.env, line 1"),
        (".env", "TRAILTEXT_MODEL_STEPS=many", r"TRAILTEXT_MODEL_STEPS in .*\.env"),
        (".env.txt", "TRAILTEXT_CONTACT=me", r"Rename it to \.env"),
    ],
)
def test_a_fault_in_a_file_is_named(folder, name, text, cause):
    (folder / name).write_text(text)
    with pytest.raises(Misconfigured, match=cause):
        load_settings()
