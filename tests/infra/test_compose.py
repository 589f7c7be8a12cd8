"""The compose file as Compose reads it. No container is started."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import redis

from trailtext.settings import settings_from
from trailtext_cli.stack.binaries import find_server
from trailtext_cli.stack.ports import free_ports
from trailtext_cli.stack.servers import RedisServer
from trailtext_cli.stack.supervisor import Program

ROOT = Path(__file__).parents[2]
EXAMPLE = (ROOT / ".env.example").read_text()
FILLED = re.sub(r"(?m)^(\w+)=$", r"\1=made-up-\1", EXAMPLE).replace(
    "made-up-TRAILTEXT_PUBLIC_URL", "https://sms.example.org"
)


@pytest.fixture(scope="module")
def configure(tmp_path_factory):
    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]):
            version = subprocess.run([*command, "version"], capture_output=True, text=True)
            if version.stdout.startswith("Docker Compose"):
                break
    else:
        pytest.skip("needs Docker Compose 2 or later")

    def run(env_file):
        project = tmp_path_factory.mktemp("compose")
        shutil.copy(ROOT / "docker-compose.yml", project)
        (project / ".env").write_text(env_file)
        arguments = [*command, "config", "--format", "json"]
        return subprocess.run(arguments, cwd=project, capture_output=True, text=True)

    return run


@pytest.fixture(scope="module")
def services(configure):
    result = configure(FILLED)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["services"]


def test_every_process_restarts_and_has_a_health_check(services):
    assert set(services) == {"api", "workers", "flower", "redis", "minio"}
    for service in services.values():
        assert service["restart"] == "unless-stopped"
        assert service["healthcheck"]["test"]
        assert "container_name" not in service, "a named container cannot be scaled"


def test_only_the_api_is_published_and_flower_is_on_loopback(services):
    hosts = {
        name: [port.get("host_ip") for port in service["ports"]]
        for name, service in services.items()
        if "ports" in service
    }
    assert hosts == {"api": [None], "flower": ["127.0.0.1"]}


def test_the_stores_keep_their_data_in_volumes(services):
    for name in ("redis", "minio"):
        kinds = {volume["target"]: volume["type"] for volume in services[name]["volumes"]}
        assert kinds["/data"] == "volume"


def test_commands_name_real_modules_and_hold_no_secret(services):
    for service in services.values():
        for command in (service["command"], service["healthcheck"]["test"]):
            assert "made-up" not in " ".join(command)
            if "-m" in command:
                assert importlib.util.find_spec(command[command.index("-m") + 1])


def test_the_application_is_given_the_credentials_of_the_stores(services):
    settings = settings_from(services["workers"]["environment"])
    minio, password = services["minio"]["environment"], services["redis"]["environment"]
    assert settings.secret("s3_access_key") == minio["MINIO_ROOT_USER"]
    assert settings.secret("s3_secret_key") == minio["MINIO_ROOT_PASSWORD"]
    assert settings.secret("redis_url") == f"redis://:{password['REDISCLI_AUTH']}@redis:6379/0"
    assert set(services["flower"]["environment"]) == {"CELERY_BROKER_URL", "FLOWER_BASIC_AUTH"}


def test_every_process_of_ours_gets_the_sources_file_and_the_plugins(configure):
    chosen = re.sub(r"(?m)^#(TRAILTEXT_(SOURCES_FILE|BUILD_PLUGINS))", r"\1", FILLED)
    services = json.loads(configure(chosen).stdout)["services"]
    for name in services.keys() - {"flower", "redis", "minio"}:
        service = services[name]
        [mount] = [volume for volume in service["volumes"] if volume["type"] == "bind"]
        file = Path("/data") / settings_from(service["environment"]).sources_file
        assert file.parent == Path(mount["target"])
        assert service["build"]["args"]["PLUGINS"] == "./plugins/avalanches"


def test_the_example_as_it_stands_is_refused_since_no_secret_has_a_default(configure):
    result = configure(EXAMPLE)
    assert result.returncode != 0
    assert "set it in .env" in result.stderr


def test_the_redis_script_starts_a_durable_server_with_a_password(supervisor, tmp_path):
    server = RedisServer(tmp_path, *free_ports(1), "made-up")
    command = ["sh", str(ROOT / "infra/start-redis.sh"), "--dir", str(tmp_path)]
    command += ["--bind", "127.0.0.1", "--port", str(server.port)]
    path = f"{find_server('redis-server').parent}{os.pathsep}{os.defpath}"
    supervisor.start(Program("compose-redis", command, {"REDISCLI_AUTH": "made-up", "PATH": path}))
    supervisor.wait_until(server.ready, "Redis", 30)
    with redis.Redis.from_url(server.url, decode_responses=True) as client:
        config = client.config_get("*")
    supervisor.stop(["compose-redis"], 5)
    assert (config["appendonly"], config["appendfsync"]) == ("yes", "always")
    assert config["requirepass"] == "made-up"
