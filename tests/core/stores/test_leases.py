import pytest

from tests.standins.waiting import wait_for
from trailtext.stores.commands import execute
from trailtext.stores.leases import Leases


@pytest.fixture
def leases(runtime):
    return Leases(runtime.redis)


def taken(runtime, leases):
    lease = leases.on("job")
    execute(runtime.redis, [lease.taking])
    return lease


def test_a_kept_lease_is_renewed(runtime, leases):
    lease = taken(runtime, leases)
    with leases.keeping(lease):
        runtime.redis.expire(lease.key, 1000)
        assert wait_for(lambda: 0 < runtime.redis.ttl(lease.key) <= 5, 10, "a renewal")


@pytest.mark.parametrize("has_passed_on", [False, True])
def test_a_crash_ends_its_own_lease_and_no_other(runtime, leases, has_passed_on):
    lease = taken(runtime, leases)
    if has_passed_on:
        taken(runtime, leases)
    with pytest.raises(SystemExit), leases.keeping(lease):
        raise SystemExit
    assert leases.is_taken("job") == has_passed_on
