"""Made the files in `d8e5c6a/`, by running that release on made-up data.

    mkdir /tmp/old && git archive d8e5c6a | tar -x -C /tmp/old && cd /tmp/old
    PYTHONPATH=core:api:workers:. python PATH/TO/tests/release/record.py

It imports the old release's modules, so it does not run in this tree.
"""

import importlib
import json
import re
import shutil
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

import interface
from trailtext.cli.main import FORWARDED, app
from typer.testing import CliRunner

from tests.standins.anthropic import Anthropic, call, say, use
from tests.standins.arcgis import perimeter
from tests.standins.mirror import Mirror
from tests.standins.service import Service
from tests.standins.twilio import Twilio
from tests.standins.waiting import wait_for
from tests.workers.trails.routes import gpx, north, track
from trailtext.runtime import Runtime
from trailtext.settings import Settings

OUT = Path(__file__).resolve().parent / "d8e5c6a"
PLACE = interface.PLACE
HIKER, WATCHER, QUITTER, WAITING = (f"+1202555011{n}" for n in range(4))
SECRETS = {
    "ADMIN_TOKEN": "made-up-admin-token",
    "MCP_TOKEN": "made-up-mcp-token",
    "SECRET_KEY": "made-up-secret-key",
    "S3_ACCESS_KEY": "made-up-access",
    "S3_SECRET_KEY": "made-up-s3-secret",
    "REDIS_PASSWORD": "made-up-redis-password",
    "FLOWER_PASSWORD": "made-up-flower-password",
}


def use_it(stack, twilio, anthropic):
    stack.serve_fires([perimeter("Alder", -121.3, 47.5)])
    upload = {"file": gpx(track("Larch Trail", north(0, 20)))}
    assert stack.admin.post("/admin/trails", files=upload).ok
    closure = {"name": "Bridge out", "trail": "PCT", "fromMile": 900, "toMile": 912}
    assert stack.admin.post("/admin/closures", json=closure | {"endsAt": "2099-09-30"}).ok
    anthropic.script(use(call("retrieve_wildfire_layer", location=PLACE)), say("All is well."))
    twilio.text(HIKER, f"any fires near {PLACE}?")
    twilio.wait_for(HIKER)
    twilio.text(HIKER, f"map of fires near {PLACE}")
    assert twilio.wait_for(HIKER, 3)[2].media
    twilio.text(WATCHER, f"watch {PLACE}")
    assert "Watching" in twilio.wait_for(WATCHER)[0].body
    twilio.text(QUITTER, "STOP")
    twilio.wait_for(QUITTER)


def describe(stack):
    definitions = stack.admin.get("/admin/tools").json()
    commands = list(interface.commands(app, "trailtext"))
    for name, (package, _) in FORWARDED.items():
        forwarded = importlib.import_module(f"{package}.commands.{name}").app
        commands += interface.commands(forwarded, f"trailtext {name}")
    names = {
        "routes": interface.routes(stack.admin.get("/openapi.json").json()),
        "tools": interface.tools(definitions),
        "results": interface.results(stack),
        "settings": map(Settings.variable, Settings.model_fields),
        "commands": commands,
        "metrics": interface.metrics(stack.admin.get("/metrics").text),
    }
    listed = {kind: sorted(set(found)) for kind, found in names.items()}
    return listed | {"required": interface.required_arguments(definitions)}


def leave_a_text_waiting(stack, twilio, runtime):
    stack.remove("fetch")
    twilio.text(WAITING, f"fires near {PLACE}")
    wait_for(lambda: runtime.jobs.backlog("fetch"))
    stack.remove("api")


def main(data):
    data.mkdir()
    (data / "credentials.env").write_text(
        "".join(f"TRAILTEXT_{k}={v}\n" for k, v in SECRETS.items())
    )
    options = {"flower": False, "settings": {"watch_interval_s": 20}}
    with (
        Mirror() as mirror,
        Anthropic() as anthropic,
        Twilio() as twilio,
        Service(data, mirror, anthropic, twilio, **options) as stack,
        closing(Runtime.open(stack.settings)) as runtime,
    ):
        use_it(stack, twilio, anthropic)
        (OUT / "interface.json").write_text(json.dumps(describe(stack), indent=0) + "\n")
        leave_a_text_waiting(stack, twilio, runtime)
        saved = CliRunner().invoke(
            app, ["backup", str(OUT / "backup.zip"), "--data-dir", str(data)]
        )
        assert saved.exit_code == 0, saved.output
    for needless in ("logs", "tiles", "minio/objects/.minio.sys/tmp"):
        shutil.rmtree(data / needless, ignore_errors=True)
    (data / "redis" / "redis.conf").unlink()
    with tarfile.open(OUT / "data.tar.xz", "w:xz") as archive:
        archive.add(data, "data")
    blocks = re.findall(r"```python\n(.*?)```", Path("docs/adding-a-source.md").read_text(), re.S)
    (OUT / "manual.txt").write_text("\n\n".join(blocks))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder) / "data")
