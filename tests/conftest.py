"""Real Redis and MinIO for the session, and a clean slate on them for each test.

`settings` always reads feeds from `mirror`. It has a model key only in a test that also uses the
`anthropic` fixture, and Twilio credentials only in one that uses `twilio`. Change a setting with
`settings.model_copy(update={...})`, or override the `settings` fixture in your module.
"""

import contextlib
import os
import secrets

import hypothesis
import pytest
import redis
from hypothesis.internal.conjecture import providers

from tests.standins.anthropic import Anthropic
from tests.standins.mirror import Mirror
from tests.standins.twilio import Twilio
from trailtext.errors import Unavailable
from trailtext.reading.classifier import Classifier
from trailtext.settings import Settings
from trailtext_cli.stack.ports import free_ports
from trailtext_cli.stack.servers import MinioServer, RedisServer
from trailtext_cli.stack.supervisor import Supervisor

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("seeded")
# Hypothesis also draws on the literals of the loaded modules, which differ from run to run.
providers._get_local_constants = lambda: providers._local_constants


def pytest_configure():
    """A developer's own keys and settings never reach a test, or a process that it starts."""
    for name in list(os.environ):
        if name.upper().startswith(("ANTHROPIC_", "TWILIO_", "TRAILTEXT_")):
            del os.environ[name]
    os.environ["TRAILTEXT_SETTINGS_FILES"] = "false"
    # Tests may not reach the network, so the one download that they share is made first.
    with contextlib.suppress(Unavailable):
        Classifier(download=True)  # It is trained here once, and not in each process.


@pytest.fixture(scope="session")
def classifier():
    try:
        return Classifier()
    except Unavailable as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def supervisor(tmp_path_factory):
    supervisor = Supervisor(tmp_path_factory.mktemp("logs"))
    yield supervisor
    supervisor.close(grace_s=0)


@pytest.fixture(scope="session")
def redis_server(supervisor, tmp_path_factory):
    server = RedisServer(tmp_path_factory.mktemp("redis"), *free_ports(1), secrets.token_hex(16))
    supervisor.start(server.program())
    supervisor.wait_until(server.ready, "Redis", 60)
    with redis.Redis.from_url(server.url) as client:
        client.config_set("appendfsync", "no")  # this one is never killed
    return server


@pytest.fixture(scope="session")
def minio_server(supervisor, tmp_path_factory):
    keys = secrets.token_hex(10), secrets.token_hex(20)
    server = MinioServer(tmp_path_factory.mktemp("minio"), *free_ports(1), *keys)
    supervisor.start(server.program())
    supervisor.wait_until(server.ready, "MinIO", 90)
    return server


@pytest.fixture
def mirror():
    with Mirror() as server:
        yield server


@pytest.fixture
def anthropic():
    with Anthropic() as server:
        yield server
    # The keyword planner would otherwise hide a malformed request behind a good answer.
    assert not server.rejections, "Anthropic would have refused a request"


@pytest.fixture
def twilio():
    with Twilio() as server:
        yield server


@pytest.fixture
def settings(request, redis_server, minio_server, mirror, tmp_path):
    with redis.Redis.from_url(redis_server.url) as client:
        client.flushall()
    outside = {}
    for name in {"anthropic", "twilio"} & set(request.fixturenames):
        outside |= request.getfixturevalue(name).env
    fields = {Settings.variable(field): field for field in Settings.model_fields}
    return Settings(
        redis_url=redis_server.url,
        s3_url=minio_server.url,
        s3_access_key=minio_server.access_key,
        s3_secret_key=minio_server.secret_key,
        s3_bucket=f"test-{secrets.token_hex(6)}",
        data_dir=tmp_path / "data",
        feed_mirror=mirror.url,
        admin_token="made-up-admin-token",
        mcp_token="made-up-mcp-token",
        secret_key="made-up-secret-key",
        **{fields[variable]: value for variable, value in outside.items()},
    )


@pytest.fixture
def runtime(settings):
    from trailtext.runtime import Runtime

    runtime = Runtime.open(settings)
    yield runtime
    runtime.close()
