import asyncio
import threading

from redis import RedisError

from trailtext_api.arrivals import Arrivals


class Disk:
    """Holds its first write until it is released, and fails any write that has a 0."""

    def __init__(self):
        self.writes = []
        self.busy, self.released = threading.Event(), threading.Event()

    def save(self, texts):
        self.busy.set()
        assert self.released.wait(10)
        if 0 in texts:
            raise RedisError
        self.writes.append(list(texts))


async def behind_a_write(disk, first, *others):
    arrivals = Arrivals(disk.save)
    requests = [asyncio.create_task(arrivals.take(first))]
    await asyncio.to_thread(disk.busy.wait, 10)
    for text in others:
        requests.append(asyncio.create_task(arrivals.take(text)))
        await asyncio.sleep(0)
    return requests


def outcomes(disk, *texts, cancel=None):
    async def run():
        requests = await behind_a_write(disk, *texts)
        assert not any(request.done() for request in requests)
        if cancel is not None:
            requests[cancel].cancel()
        disk.released.set()
        return await asyncio.gather(*requests, return_exceptions=True)

    return [outcome and type(outcome) for outcome in asyncio.run(run())]


def test_texts_that_come_during_a_write_share_the_next_in_order():
    assert outcomes(disk := Disk(), 1, 2, 3, 4) == [None] * 4
    assert disk.writes == [[1], [2, 3, 4]]


def test_every_text_of_a_failed_write_is_refused():
    assert outcomes(Disk(), 1, 2, 0) == [None, RedisError, RedisError]


def test_a_failed_write_does_not_stop_the_next():
    assert outcomes(Disk(), 0, 1, 2) == [RedisError, None, None]


def test_a_cancelled_request_does_not_stop_the_others():
    assert outcomes(disk := Disk(), 1, 2, 3, cancel=1) == [None, asyncio.CancelledError, None]
    assert disk.writes == [[1], [2, 3]]
