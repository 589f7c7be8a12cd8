import os
import socket
import stat

import pytest

from trailtext.errors import Conflict, Misconfigured
from trailtext.settings import settings_from
from trailtext_cli.stack import binaries, home
from trailtext_cli.stack.environment import for_children
from trailtext_cli.stack.home import Home
from trailtext_cli.stack.launcher import Stack
from trailtext_cli.stack.ports import free_ports
from trailtext_cli.stack.servers import RedisServer
from trailtext_cli.stack.supervisor import Supervisor


def test_secrets_are_made_once_kept_private_and_differ_between_stacks(tmp_path):
    one, other = Home(tmp_path / "one", False), Home(tmp_path / "other", False)
    one.path.mkdir()
    other.path.mkdir()
    made = one.credentials({})
    assert one.credentials({}) == made
    assert stat.S_IMODE(one.credentials_file.stat().st_mode) == 0o600
    assert len({*made.values(), *other.credentials({}).values()}) == 2 * len(home.SECRET_BYTES)


def test_a_secret_from_the_environment_is_used_and_not_saved(tmp_path):
    place = Home(tmp_path, False)
    assert place.credentials({"TRAILTEXT_ADMIN_TOKEN": "mine"})["TRAILTEXT_ADMIN_TOKEN"] == "mine"
    assert "ADMIN_TOKEN" not in place.credentials_file.read_text()


def test_two_stacks_never_share_a_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(home, "LOCK_WAIT_S", 0)
    lock = Home(tmp_path, False).lock()
    with pytest.raises(Conflict, match="already running"):
        Stack(tmp_path).__enter__()
    os.close(lock)
    os.close(Home(tmp_path, False).lock())


def test_a_dead_stack_is_not_mistaken_for_a_running_one(tmp_path):
    place = Home(tmp_path, False)
    lock = place.lock()
    place.announce("http://127.0.0.1:1", {})
    assert place.running().url == "http://127.0.0.1:1"
    os.close(lock)
    assert place.running() is None


def test_a_live_stack_refuses_the_sample_directory(tmp_path):
    sample = Home.within(tmp_path, sample=True)
    os.close(sample.lock())
    os.close(Home.within(tmp_path, sample=False).lock())
    with pytest.raises(Conflict, match="holds sample data"):
        Home.within(sample.path, sample=False).lock()


def test_sample_mode_set_in_the_environment_also_keeps_apart(tmp_path):
    assert Stack(tmp_path, inherit={"TRAILTEXT_SAMPLE": "1"}).home.path.name == "sample"


def test_a_port_in_use_is_named_and_the_directory_is_released(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(Misconfigured, match=f"port {port}: Address already in use"):
            Stack(tmp_path, port=port).__enter__()
    os.close(Home(tmp_path, False).lock())


def test_a_wrong_setting_is_named_before_anything_starts():
    with pytest.raises(Misconfigured, match="TRAILTEXT_FEED_REFRESH_S"):
        settings_from({"TRAILTEXT_FEED_REFRESH_S": "soon"})


def test_children_cache_bytecode_and_ignore_another_applications_broker():
    env = for_children({"PYTHONDONTWRITEBYTECODE": "1", "CELERY_BROKER_URL": "x", "NO_PROXY": "a"})
    assert not {"PYTHONDONTWRITEBYTECODE", "CELERY_BROKER_URL"} & env.keys()
    assert env["no_proxy"] == "a,127.0.0.1"


def test_redis_starts_with_any_directory_name_and_password(tmp_path, request):
    supervisor = Supervisor(tmp_path)
    request.addfinalizer(supervisor.close)
    server = RedisServer(tmp_path / 'my "dätä"', *free_ports(1), 'p@ss "\\ word\n')
    supervisor.start(server.program())
    supervisor.wait_until(server.ready, "Redis", 30)
    assert not RedisServer(server.directory, server.port, "wrong").ready()
    supervisor.stop(["redis"], 5)
    assert (server.directory / "appendonlydir").is_dir()


def test_a_failed_download_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(binaries, "INSTALL_TIMEOUT_S", 0)
    with pytest.raises(Misconfigured, match="Put `redis-server` and `minio` on PATH"):
        binaries.find_server("minio")
    assert not (tmp_path / "trailtext/servers/.installed").exists()
