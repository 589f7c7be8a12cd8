"""A backup of the running stack, restored by the command line into a second one."""

from contextlib import closing
from datetime import timedelta

import pytest
from typer.testing import CliRunner

from tests.standins.anthropic import Anthropic, call, say, use
from tests.standins.arcgis import perimeter
from tests.standins.mirror import Mirror
from tests.standins.service import Service
from tests.standins.twilio import Twilio
from tests.standins.waiting import wait_for
from tests.workers.trails.routes import gpx, north, track
from trailtext.jobs.broker import QUEUES
from trailtext.records.base import now
from trailtext.runtime import Runtime
from trailtext_cli.main import app

ALDER = perimeter("Alder", -121.3, 47.5)
PLACE = "47.4284, -121.4137"


def trailtext(*arguments, env=None):
    return CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)


@pytest.fixture
def empty(tmp_path):
    slots = dict.fromkeys(QUEUES, 1)
    with (
        Mirror() as mirror,
        Anthropic() as model,
        Twilio() as twilio,
        Service(tmp_path / "new", mirror, model, twilio, concurrency=slots, flower=False) as empty,
    ):
        yield empty


@pytest.fixture
def operators_own(admin):
    """A trail and a closure."""
    upload = {"files": {"file": gpx(track("Larch Trail", north(0, 20)))}}
    assert admin.post("/admin/trails", **upload).ok
    miles = {"name": "Bridge out", "trail": "PCT", "fromMile": 900, "toMile": 912}
    ends_at = (now() + timedelta(days=9)).isoformat()
    closure = admin.post("/admin/closures", json=miles | {"endsAt": ends_at}).json()
    yield
    admin.delete("/admin/trails/Larch Trail")
    admin.delete(f"/admin/closures/{closure['id']}")


def test_a_backup_taken_while_running_restores_whole(
    stack, twilio, anthropic, runtime, new_sender, operators_own, empty, tmp_path
):
    hiker, watcher, waiting, quitter, pest = (new_sender() for _ in range(5))
    for service in (stack, empty):
        service.serve_fires([ALDER])
    old_text = twilio.inbound(hiker, f"map of fires near {PLACE}")
    twilio.post(twilio.webhook_url, old_text)
    (picture,) = twilio.wait_for(hiker, 2)[1].media
    anthropic.script(use(call("start_watch", location=PLACE)), say("Watching."))
    twilio.text(watcher, f"watch {PLACE}")
    twilio.wait_for(watcher)
    twilio.text(quitter, "Stop.")
    twilio.wait_for(quitter)
    runtime.senders.mark(runtime.senders.scope(pest), "blocked")
    asked = len(anthropic.requests)
    anthropic.script(say("Late.", delay_s=20))
    twilio.text(waiting, "hello")
    wait_for(lambda: len(anthropic.requests) > asked)

    file = tmp_path / "backup.zip"
    saved = trailtext("backup", file, "--data-dir", stack.home.path)
    assert saved.exit_code == 0, saved.output
    twilio.text(watcher, "STOP")  # or the shared stack would alert them in later tests
    refused = trailtext("restore", file, "--data-dir", stack.home.path)
    assert (refused.exit_code, "holds conversations" in refused.output) == (1, True)
    # As under compose, where the stores are known only from the settings.
    settings = {name: value for name, value in empty.env.items() if name.startswith("TRAILTEXT_")}
    restored = trailtext("restore", file, env=settings | {"TRAILTEXT_DATA_DIR": str(tmp_path)})
    assert restored.exit_code == 0, restored.output

    assert empty.admin.get(picture.url.removeprefix(stack.url)).content == picture.body
    new = empty.twilio
    assert new.post(new.webhook_url, old_text).status == 200
    for number in (quitter, pest):
        new.text(number, f"fires near {PLACE}")
    new.text(hiker, "zoom in")
    assert new.wait_for(hiker, 2)[1].media
    with closing(Runtime.open(empty.settings)) as second:
        first, zoomed = second.tables.maps.scan(scope=second.senders.scope(hiker))
        assert zoomed.request.layer_ids == first.request.layer_ids
        assert zoomed.drawn.zoom > first.drawn.zoom
        wait_for(lambda: all(turn.ended for turn in second.tables.turns.scan()))
    assert [new.sent(number) for number in (quitter, pest, waiting, watcher)] == [[]] * 4
    assert len(new.sent(hiker)) == 2

    empty.serve_fires([ALDER, perimeter("Birch", -121.45, 47.4)])
    assert "Birch" in new.wait_for(watcher)[0].body
    assert empty.tool("retrieve_trail_layer", "own", trailName="Larch Trail")["status"] == "queued"
    closures = empty.tool("retrieve_closure_layer", "own", location="PCT mile 890-930")
    assert closures["featureCount"] == 1


def test_a_wrong_path_or_no_stack_is_explained(stack, tmp_path):
    here = "--data-dir", stack.home.path
    for arguments, cause in [
        (("backup", tmp_path / "absent" / "a.zip", *here), "Cannot write"),
        (("restore", tmp_path / "absent.zip", *here), "Cannot read"),
        (("restore", __file__, *here), "not a Trailtext backup"),
        (("backup", tmp_path / "a.zip", "--data-dir", tmp_path), "holds no data"),
    ]:
        result = trailtext(*arguments)
        assert (result.exit_code, cause in result.output) == (1, True), result.output
