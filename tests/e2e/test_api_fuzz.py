"""No request makes the API answer 5xx. Raise FUZZ_EXAMPLES for a longer run."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

AWKWARD = ("\x00", "\ud800", "a\nb", "9" * 400, 1e308, -(2**63) + 1, [[]])
CLOSURE = {"name": "Made up", "endsAt": "2099-01-01"}
BODIES = {
    "/admin/messages": {"from": "+12025550198", "text": "fires near Bend, OR"},
    "/admin/people/find": {"number": "+12025550198"},
    "/admin/people/unblock": {"conversationId": "x"},
    "/admin/closures": CLOSURE | {"trail": "PCT", "fromMile": 1, "toMile": 2},
    "/admin/watches/search": {"text": "Bend", "state": "active"},
    "/admin/notices": {"location": "Bend, OR", "text": "x", "radiusMiles": 1, "hours": 1},
    "/admin/tools/retrieve_wildfire_layer?scope=fuzz": {"location": "Bend, OR", "radiusMiles": 1},
}


@pytest.fixture(autouse=True)
def tidy(admin):
    """Whatever the fuzzing managed to enter would show in other tests' answers."""

    def entered():
        return {
            f"/admin/{kind}/{item['id']}"
            for kind in ("closures", "trails")
            for item in admin.get(f"/admin/{kind}?limit=200").json()["items"]
        }

    before = entered()
    yield
    for path in entered() - before:
        admin.delete(path)


@pytest.mark.timeout(1800)
def test_schemathesis_finds_no_server_error_or_undeclared_shape(stack, admin, tmp_path):
    options = {
        "header": f"Authorization: {admin.headers['Authorization']}",
        "checks": "not_a_server_error,response_schema_conformance",
        "phases": "examples,fuzzing",
        "max-examples": os.environ.get("FUZZ_EXAMPLES", 3),
        "seed": 1,
    }
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{stack.url}/openapi.json"]
    command += [f"--{name}={value}" for name, value in options.items()]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_an_awkward_value_in_an_otherwise_good_request_is_no_server_error(admin):
    """Random bodies seldom get past validation, so these change one field at a time."""
    failures = [
        (path, field, value, reply.text)
        for path, body in BODIES.items()
        for field in body
        for value in AWKWARD
        if (reply := admin.post(path, json=body | {field: value})).status_code >= 500
    ]
    assert failures == []
