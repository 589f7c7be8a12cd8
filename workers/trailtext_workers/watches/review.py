"""One sender in one sweep: what to tell them, and the one write that commits it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

import structlog
from shapely.errors import GEOSException

from trailtext.channels.pictures import can_get_picture
from trailtext.queries.hazard import Hazard
from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.told import Told
from trailtext.records.watch import NEVER, Alert, Memory, Watch, Watcher
from trailtext.statements import watches as wording
from trailtext.statements.statement import Statement
from trailtext.statements.voice import Voice
from trailtext.stores.watches import end_watch
from trailtext_workers.analysis.hazards import describe
from trailtext_workers.geometry.geodesy import tenths
from trailtext_workers.places.resolve import rebuild
from trailtext_workers.watches import alerts
from trailtext_workers.watches.answers import recent_answers, told_by
from trailtext_workers.watches.outlook import HazardScan
from trailtext_workers.watches.priority import Priority, priority
from trailtext_workers.watches.silence import BLIND, OFF, Blindness, Downtime
from trailtext_workers.watches.survey import News, judge
from trailtext_workers.watches.topics import topic_of

DAY = timedelta(days=1)

_EXPIRED = "expired:"

log = structlog.get_logger()


@dataclass(frozen=True)
class _Piece:
    priority: Priority
    watch: Watch
    news: News


class Review:
    def __init__(
        self,
        outlook: HazardScan,
        watcher: Watcher,
        watches: Iterable[Watch],
        downtime: Downtime | None,
    ) -> None:
        self._outlook = outlook
        self._context = outlook.context
        self._runtime = outlook.context.runtime
        self._watcher = watcher
        self._now = now()
        patience = timedelta(seconds=self._context.settings.watch_blind_s)
        self._blindness = Blindness(patience, downtime)
        self._wakes: list[datetime] = []
        self._changed = bool(watcher.alerts)
        self._unposted: list[Alert] = alerts.settle(self._runtime, watcher)
        active = {watch.id: watch for watch in watches if watch.state == "active"}
        for ended in watcher.memories.keys() - active.keys():
            del watcher.memories[ended]
            self._changed = True
        self.live = [watch for watch in active.values() if watch.ends_at > self._now]
        self._expired = [watch for watch in active.values() if watch.ends_at <= self._now]
        for watch in self.live:
            self._forget_what_lapsed(watch)

    def memory(self, watch: Watch) -> Memory:
        return self._watcher.memories[watch.id]

    def finish(self, found: list[list[News] | None]) -> None:
        """`found` is the survey of each live watch."""
        watcher, count = self._watcher, len(self._watcher.alerts)
        surveyed = list(zip(self.live, found, strict=True))
        if any(found):
            self._tell_news([(watch, news) for watch, news in surveyed if news])
        self._tell_downtime()
        self._tell_blindness(surveyed)
        self._tell_expiry()
        self._unposted += watcher.alerts[count:]
        self._wakes += [watch.ends_at for watch in self.live]
        # An alert is looked at by the next sweep, in case this one dies before posting it.
        self._wakes += [self._now] * bool(self._unposted)
        self._wakes += [alert.at + alerts.ALERT_LIFE for alert in watcher.alerts]
        due_at = min(self._wakes, default=NEVER)
        if self._changed or self._unposted or due_at != watcher.due_at:
            watcher.due_at = due_at
            self._commit()

    @cached_property
    def _reader(self) -> Conversation:
        return self._runtime.tables.conversations.require(self._watcher.id)

    @property
    def _voice(self) -> Voice:
        return Voice.of(self._reader, self._now)

    def _commit(self) -> None:
        def replace(stored: Watcher) -> bool:
            if stored.revision != self._watcher.revision:
                return False
            vars(stored).update(vars(self._watcher), revision=stored.revision + 1)
            return True

        watchers = self._runtime.tables.watchers
        if watchers.update(self._watcher.id, replace) is None:
            # Whoever came first may have had older snapshots.
            watchers.update(self._watcher.id, Watcher.wake)
            return
        for alert in self._unposted:
            alerts.post(self._runtime, self._reader, alert)

    def _forget_what_lapsed(self, watch: Watch) -> None:
        memory, listed = self.memory(watch), self._outlook.board.listed
        lapses = self._outlook.lapses
        for key in listed.intersection(memory.gone_since):
            gone_for, lapse = self._now - memory.gone_since.pop(key), lapses.get(topic_of(key))
            if lapse and gone_for > lapse:
                memory.told.pop(key, None)
            self._changed = True
        for key in memory.told.keys() - listed:
            topic = topic_of(key)
            is_newly_gone = topic in lapses and key not in memory.gone_since
            if is_newly_gone and topic not in self._outlook.lapsed:
                memory.gone_since[key], self._changed = self._now, True

    def _tell_news(self, surveyed: list[tuple[Watch, list[News]]]) -> None:
        watcher, settings = self._watcher, self._context.settings
        pieces = self._unheard(surveyed)
        counted = [at for at in watcher.counted if self._now - at < DAY]
        room = settings.watch_daily_alerts - len(counted)
        is_urgent = any(piece.priority.is_urgent for piece in pieces)
        if not pieces or (room <= 0 and not is_urgent):
            # What is held back stays untold, and so is news again when there is room.
            self._wakes += [counted[0] + DAY] if pieces else []
            return
        distinct = list({piece.news.key: piece for piece in reversed(pieces)}.values())
        distinct.sort(key=pieces.index)
        items = [self._item(piece) for piece in distinct[: wording.MOST_NAMED]]
        if not is_urgent:
            watcher.counted = counted = [*counted, self._now]
        message = wording.alert(
            items,
            len(distinct),
            self._voice,
            sample=settings.sample,
            quiet_until=counted[0] + DAY if room == 1 and not is_urgent else None,
        )
        sent = [statement.hazard for statement, _ in message.sent if statement.hazard]
        named = [p for p, item in zip(distinct, items, strict=False) if item.hazard in sent]
        told: dict[str, dict[str, float]] = {}
        for piece in pieces:
            if self._is_covered(piece, named):
                told.setdefault(piece.watch.id, {})[piece.news.key] = piece.news.miles
        has_pictures = can_get_picture(self._reader)
        shown = [Told(kind=hazard.kind, id=hazard.id) for hazard in sent]
        map_of = pieces[0].watch.id if has_pictures else None
        alerts.add(watcher, message.body, told, self._now, map_of, shown)

    def _unheard(self, surveyed: list[tuple[Watch, list[News]]]) -> list[_Piece]:
        """The news that no answer has given them meanwhile, most urgent first."""
        board, pieces = self._outlook.board, []
        turns = recent_answers(self._runtime.tables, self._watcher.id)
        for watch, found in surveyed:
            told, heard = self.memory(watch).told, told_by(turns, watch.place)
            for news in found if heard else ():
                if (miles := heard.get(self._identity(news.row))) is not None:
                    told[news.key], self._changed = min(miles, told.get(news.key, miles)), True
            left = filter(None, (judge(board, news.row, news.miles, told) for news in found))
            pieces += [
                _Piece(priority(self._outlook, news.row, news.miles), watch, news) for news in left
            ]
        return sorted(pieces, key=lambda piece: (piece.priority, piece.news.miles))

    @staticmethod
    def _is_covered(piece: _Piece, named: list[_Piece]) -> bool:
        """Being counted is enough, unless it is urgent: then it waits for the next message."""
        return not piece.priority.is_urgent or any(
            (other.watch.id, other.priority) == (piece.watch.id, piece.priority) for other in named
        )

    def _identity(self, row: int) -> tuple[str, str]:
        board = self._outlook.board
        return str(board.value("kind", row)), str(board.value("id", row))

    def _item(self, piece: _Piece) -> wording.Item:
        watch, news, board = piece.watch, piece.news, self._outlook.board
        kind, identity = self._identity(news.row)
        try:
            rows = board.frame.iloc[board.rows_of(news.row)]
            located, miles = rebuild(self._context, watch.place), watch.radius_miles + 1
            (hazard,), _ = describe(rows, located, radius_miles=miles, limit=1, kind=kind)
        except (ValueError, TypeError, OverflowError, GEOSException):
            # Its kind and distance are known whatever else is wrong with its row.
            log.exception("a hazard could not be described")
            hazard = Hazard(id=identity, name="", named=False, kind=kind, miles=tenths(news.miles))
        return wording.Item(hazard, self._outlook.kinds[kind], watch.place, news.told_miles)

    def _tell_downtime(self) -> None:
        watches = self._blindness.unwarned((watch, self.memory(watch)) for watch in self.live)
        if watches and (downtime := self._blindness.downtime):
            start = max(downtime.start, min(watch.created_at for watch in watches))
            told = {watch.id: {OFF: downtime.start.timestamp()} for watch in watches}
            self._send(wording.was_off(watches, start, downtime.end, self._voice), watches[0], told)

    def _tell_blindness(self, surveyed: list[tuple[Watch, list[News] | None]]) -> None:
        """Once any outage has lasted, all are told together, so that one fault is one message."""
        blindness = self._blindness
        for watch, found in surveyed:
            memory = self.memory(watch)
            lost_since = (memory.lost_since or self._now) if found is None else None
            self._changed |= lost_since != memory.lost_since
            memory.lost_since = lost_since
            self._wakes += [self._now] * (found is None)
            self._changed |= blindness.note(watch, memory, self._outlook.outages(watch))
        due_at = blindness.due_at()
        if due_at is None or due_at > self._now:
            self._wakes += filter(None, [due_at])
            return
        told: dict[str, dict[str, float]] = {}
        for watch, topic, _ in blindness.untold:
            told.setdefault(watch.id, {})[f"{BLIND}:{topic}"] = 0
        topics = dict.fromkeys(topic for _, topic, _ in blindness.untold)
        statements = wording.blind(
            [watch for watch in self.live if watch.id in told],
            [self._outlook.title(topic) for topic in topics],
            min(since for *_, since in blindness.untold),
            self._voice,
        )
        self._send(statements, blindness.untold[0][0], told)

    def _send(self, said: list[Statement], first: Watch, told: dict[str, dict[str, float]]) -> None:
        sample = self._context.settings.sample
        message = wording.unasked(said, first.place, self._voice, sample=sample)
        alerts.add(self._watcher, message.body, told, self._now)

    def _tell_expiry(self) -> None:
        """A watch stays on the books until its last word has left, or has failed to for a day."""
        unsettled = {watch_id for alert in self._watcher.alerts for watch_id in alert.before}
        untold = []
        for watch in self._expired:
            is_told = _EXPIRED in self.memory(watch).told
            if not is_told:
                untold.append(watch)
            elif watch.id not in unsettled or self._now > watch.ends_at + DAY:
                end_watch(self._runtime.tables, watch, "expired")
        if untold:
            told = {watch.id: {_EXPIRED: 0.0} for watch in untold}
            self._send(wording.expired(untold, self._voice), untold[0], told)
