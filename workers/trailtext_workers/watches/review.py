"""One sender in one sweep: what to tell them, and the one write that commits it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.watch import NEVER, Alert, Memory, Watch, Watcher
from trailtext.stores.watches import end_watch
from trailtext.wording import watches as wording
from trailtext.wording.voice import Voice
from trailtext_workers.analysis.hazards import describe
from trailtext_workers.places.resolve import rebuild
from trailtext_workers.watches import alerts
from trailtext_workers.watches.answers import recent_answers, told_by
from trailtext_workers.watches.board import Board, Outlook, topic_of
from trailtext_workers.watches.survey import CLOSE_MILES, News, judge

DAY = timedelta(days=1)

_EXPIRED = "expired:"
_LAPSES = {"order": timedelta(hours=1), "alert": timedelta(hours=1), "closure": DAY}
"""One that comes back after this long off its feed has been issued anew."""
_ORDER, _CLOSE, _EVACUATION_WARNING, _FIRE, _HEAT, _CLOSURE, _OTHER = range(7)


@dataclass(frozen=True)
class _Piece:
    rank: int
    watch: Watch
    news: News

    @property
    def is_urgent(self) -> bool:
        """Never held back by the daily cap."""
        return self.rank <= _CLOSE


def rank(board: Board, news: News) -> int:
    kind, name, level = (
        board.frame[column].array[news.row] for column in ("kind", "name", "level")
    )
    if level == "order" or (kind == "alert" and name != "Red Flag Warning"):
        return _ORDER
    if kind in ("wildfire", "heat") and news.miles <= CLOSE_MILES:
        return _CLOSE
    ranks = {"order": _EVACUATION_WARNING, "wildfire": _FIRE, "heat": _HEAT, "closure": _CLOSURE}
    return ranks.get(kind, _OTHER)


def is_order(board: Board, news: News) -> bool:
    return rank(board, news) == _ORDER


class Review:
    def __init__(self, outlook: Outlook, watcher: Watcher, watches: Iterable[Watch]) -> None:
        self._outlook = outlook
        self._context = outlook.context
        self._runtime = outlook.context.runtime
        self._watcher = watcher
        self._now = now()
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
        memory, listed = self.memory(watch), self._outlook.board().listed
        for key in listed.intersection(memory.gone_since):
            if self._now - memory.gone_since.pop(key) > _LAPSES[topic_of(key)]:
                memory.told.pop(key, None)
            self._changed = True
        for key in memory.told.keys() - listed:
            topic = topic_of(key)
            is_newly_gone = topic in _LAPSES and key not in memory.gone_since
            if is_newly_gone and topic not in self._outlook.lapsed:
                memory.gone_since[key], self._changed = self._now, True

    def _tell_news(self, surveyed: list[tuple[Watch, list[News]]]) -> None:
        watcher, settings = self._watcher, self._context.settings
        pieces = self._unheard(surveyed)
        counted = [at for at in watcher.counted if self._now - at < DAY]
        room = settings.watch_daily_alerts - len(counted)
        is_urgent = any(piece.is_urgent for piece in pieces)
        if not pieces or (room <= 0 and not is_urgent):
            # What is held back stays untold, and so is news again when there is room.
            self._wakes += [counted[0] + DAY] if pieces else []
            return
        distinct = list({piece.news.key: piece for piece in reversed(pieces)}.values())
        distinct.sort(key=pieces.index)
        items = [self._item(piece) for piece in distinct[: wording.MOST_NAMED]]
        if not is_urgent:
            watcher.counted = counted = [*counted, self._now]
        body, named = wording.alert(
            items,
            len(distinct),
            self._voice,
            sample=settings.sample,
            quiet_until=counted[0] + DAY if room == 1 and not is_urgent else None,
        )
        told: dict[str, dict[str, float]] = {}
        for piece in pieces:
            if self._is_covered(piece, distinct[:named]):
                told.setdefault(piece.watch.id, {})[piece.news.key] = piece.news.miles
        has_pictures = self._reader.device == "phone" and not self._reader.text_only
        alerts.add(watcher, body, told, self._now, pieces[0].watch.id if has_pictures else None)

    def _unheard(self, surveyed: list[tuple[Watch, list[News]]]) -> list[_Piece]:
        """The news that no answer has given them meanwhile, most urgent first."""
        board, pieces = self._outlook.board(), []
        turns = recent_answers(self._runtime.tables, self._watcher.id)
        for watch, found in surveyed:
            told, heard = self.memory(watch).told, told_by(turns, watch.place)
            for news in found if heard else ():
                if (miles := heard.get(board.frame["id"].array[news.row])) is not None:
                    told[news.key], self._changed = min(miles, told.get(news.key, miles)), True
            left = filter(None, (judge(board, news.row, news.miles, told) for news in found))
            pieces += [_Piece(rank(board, news), watch, news) for news in left]
        return sorted(pieces, key=lambda piece: (piece.rank, piece.news.miles))

    @staticmethod
    def _is_covered(piece: _Piece, named: list[_Piece]) -> bool:
        """Being counted is enough, unless it is urgent: then it waits for the next message."""
        return not piece.is_urgent or any(
            (other.watch.id, other.rank) == (piece.watch.id, piece.rank) for other in named
        )

    def _item(self, piece: _Piece) -> wording.Item:
        place, row = piece.watch.place, self._outlook.board().frame.iloc[[piece.news.row]]
        located = rebuild(self._context, place)
        hazards, _ = describe(row, located, radius_miles=piece.watch.radius_miles + 1, limit=1)
        return wording.Item(hazards[0], place, piece.news.told_miles)

    def _tell_blindness(self, surveyed: list[tuple[Watch, list[News] | None]]) -> None:
        patience = timedelta(seconds=self._context.settings.watch_blind_s)
        blind: list[tuple[Watch, str, datetime]] = []
        for watch, found in surveyed:
            memory = self.memory(watch)
            lost_since = (memory.lost_since or self._now) if found is None else None
            self._changed |= lost_since != memory.lost_since
            memory.lost_since = lost_since
            self._wakes += [self._now] * (found is None)
            for topic in ("fire", "order"):
                key = f"blind:{topic}"
                since = lost_since or self._outlook.failing_since(topic, set(watch.codes))
                if since is None:
                    self._changed |= memory.told.pop(key, None) is not None
                elif key not in memory.told:
                    if (due_at := max(since, watch.created_at) + patience) > self._now:
                        self._wakes.append(due_at)
                    else:
                        blind.append((watch, topic, since))
        if blind:
            told: dict[str, dict[str, float]] = {watch.id: {} for watch, *_ in blind}
            for watch, topic, _ in blind:
                told[watch.id][f"blind:{topic}"] = 0
            body = wording.blind(
                [watch for watch in self.live if watch.id in told],
                {topic for _, topic, _ in blind},
                min(since for *_, since in blind),
                self._voice,
                sample=self._context.settings.sample,
            )
            alerts.add(self._watcher, body, told, self._now)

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
            body = wording.expired(untold, self._voice, sample=self._context.settings.sample)
            told = {watch.id: {_EXPIRED: 0.0} for watch in untold}
            alerts.add(self._watcher, body, told, self._now)
