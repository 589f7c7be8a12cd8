"""A real stack that end-to-end tests share, with the stand-ins behind it.

    def test_a_fire_is_named(stack, anthropic, twilio, sender):
        stack.serve_fires([perimeter("Alder", -121.3, 47.5)])   # returns once the snapshot follows
        twilio.text(sender, "fires near 47.4, -121.4")
        assert "Alder" in twilio.wait_for(sender)[0].body

Here `mirror`, `anthropic`, `twilio`, `settings` and `runtime` are the stack's own. Each test
starts with the sample trail, one far-off fire in each WFIGS feed, empty side feeds, flat tiles and
no scripted reply, so the model fails and the keyword planner answers. A test that changes a feed
by hand calls `stack.refresh(name)`, and it is put back afterwards. Records of earlier tests remain.
"""

import itertools
from pathlib import Path

import pytest

from tests.standins.anthropic import Anthropic
from tests.standins.mirror import Mirror
from tests.standins.service import Service
from tests.standins.twilio import Twilio

HERE = Path(__file__).parent
_OPERATING = ("admin", "api_fuzz", "backup", "closures", "console", "faults", "trails", "watches")
"""These take about as long as the other files together, and run beside them."""

# 555-0100 to 555-0199 are fictional in every area code.
_SENDERS = (
    f"+1{area}55501{line:02}"
    for area, line in itertools.product((206, 503, 509, 541, 530, 760, 360, 425), range(100))
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under `--dist loadgroup` each group has one worker, and so one stack."""
    for item in items:
        if HERE in item.path.parents:
            is_operating = item.path.stem.removeprefix("test_") in _OPERATING
            item.add_marker(pytest.mark.xdist_group("operating" if is_operating else "answering"))


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    with (
        Mirror() as mirror,
        Anthropic() as anthropic,
        Twilio() as twilio,
        Service(tmp_path_factory.mktemp("stack"), mirror, anthropic, twilio) as service,
    ):
        yield service


@pytest.fixture
def stack(service):
    """The session's stack, put back in order."""
    service.reset()
    yield service
    assert not service.anthropic.rejections, "Anthropic would have refused a request"


@pytest.fixture
def admin(stack):
    return stack.admin


@pytest.fixture
def mirror(stack):
    return stack.mirror


@pytest.fixture
def anthropic(stack):
    return stack.anthropic


@pytest.fixture
def twilio(stack):
    return stack.twilio


@pytest.fixture
def settings(stack):
    return stack.settings


@pytest.fixture
def new_sender():
    """Call it for another number that has never texted."""
    return lambda: next(_SENDERS)


@pytest.fixture
def sender(new_sender):
    return new_sender()
