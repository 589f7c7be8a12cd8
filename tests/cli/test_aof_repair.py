import contextlib
import shutil

import pytest
import redis

from trailtext.errors import Misconfigured
from trailtext_cli.stack.aof_repair import repair
from trailtext_cli.stack.ports import free_ports
from trailtext_cli.stack.servers import RedisServer
from trailtext_cli.stack.supervisor import Supervisor


@contextlib.contextmanager
def serving(directory):
    server, supervisor = RedisServer(directory, *free_ports(1), "made-up"), Supervisor(directory)
    try:
        supervisor.start(server.program())
        supervisor.wait_until(server.ready, "Redis", 30)
        with redis.Redis.from_url(server.url) as client:
            yield client
    finally:
        supervisor.close()


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    directory = tmp_path_factory.mktemp("redis")
    with serving(directory) as client:
        client.set("first", "x" * 100_000)
        client.set("last", "kept")
    return directory


@pytest.fixture
def aof(written, tmp_path):
    shutil.copytree(written, tmp_path, dirs_exist_ok=True)
    return next(tmp_path.glob("appendonlydir/*.incr.aof"))


@pytest.mark.parametrize("tail", [bytes(4096), b"*3\r\n$3\r\nSET\r\n$1" + bytes(300_000), b"?!"])
def test_a_damaged_tail_is_cut_and_told_of_and_every_record_stays(aof, tmp_path, tail):
    assert repair(tmp_path) is None
    aof.write_bytes(aof.read_bytes() + tail)
    assert repair(tmp_path).startswith(f"Cut {len(tail):,} damaged bytes")
    assert [copy.read_bytes() for copy in tmp_path.glob("cut-*")] == [tail] * any(tail)
    with serving(tmp_path) as client:
        assert client.get("last") == b"kept"


def test_damage_that_records_follow_is_left_for_the_operator(aof, tmp_path):
    damaged = aof.read_bytes().replace(b"*3\r\n", bytes(4), 1)
    aof.write_bytes(damaged)
    with pytest.raises(Misconfigured, match="records follow the damage"):
        repair(tmp_path)
    assert aof.read_bytes() == damaged
