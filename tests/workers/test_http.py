"""Deadlines and circuit breakers, over loopback."""

import contextlib

import pytest

from tests.standins.waiting import wait_for
from trailtext.errors import ServiceFailed
from trailtext.settings import Settings
from trailtext_cli.sample.server import Response
from trailtext_workers.http import Http

WEATHER = "https://api.weather.gov/points"
OURS, THEIRS = (f"https://services3.arcgis.com/{agency}/layer" for agency in ("NIFC", "county"))


@pytest.fixture
def http(mirror):
    for url in (WEATHER, OURS, THEIRS):
        mirror.serve(url, b"x" * 2000)
    with contextlib.closing(Http(Settings(feed_mirror=mirror.url, feed_timeout_s=1))) as http:
        yield http


def hang(http, mirror, url, times):
    mirror.fail(url, "stall")
    for _ in range(times):
        with pytest.raises(ServiceFailed, match="silent"):
            http.request(url, timeout_s=0.05, deadline_s=30)


@pytest.mark.parametrize("fault", ["drip-head", "drip", "stall"])
def test_a_slow_reply_is_cut_off_at_the_deadline(http, mirror, fault):
    http.request(WEATHER)
    mirror.fail(WEATHER, fault, times=1)
    with pytest.raises(ServiceFailed, match="took too long"):
        http.request(WEATHER, timeout_s=600, deadline_s=0.2)
    assert len(http.request(WEATHER).body) == 2000


def test_a_reply_with_no_length_is_not_taken_as_whole_when_cut_off(http, mirror):
    class Endless(Response):
        def send(self, connection):
            connection.wfile.write(b"HTTP/1.0 200 OK\r\n\r\nlatitude,longitude\n")
            connection.server.closing.wait()

    mirror.serve(WEATHER, Endless())
    with pytest.raises(ServiceFailed, match="took too long"):
        http.request(WEATHER, timeout_s=600, deadline_s=0.2)


def test_a_host_that_hangs_is_left_alone_and_then_tried_again(http, mirror):
    hang(http, mirror, WEATHER, 3)
    mirror.heal()
    with pytest.raises(ServiceFailed, match="stopped answering"):
        http.request(WEATHER)

    def answers():
        with contextlib.suppress(ServiceFailed):
            return http.request(WEATHER)

    wait_for(answers, 10, "the circuit to close")
    assert mirror.count(WEATHER) == 4


def test_one_agencys_hung_layer_does_not_stop_anothers_on_the_same_host(http, mirror):
    hang(http, mirror, THEIRS, 3)
    assert http.request(OURS).status == http.request(WEATHER).status == 200


def test_error_statuses_do_not_open_the_circuit(http, mirror):
    mirror.fail(WEATHER, 404, times=5)
    for _ in range(5):
        with pytest.raises(ServiceFailed, match="HTTP 404"):
            http.request(WEATHER)
    assert http.request(WEATHER).status == 200
