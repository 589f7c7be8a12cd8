"""Taking texts in. Once a call returns, its texts are on disk and will be answered."""

import threading
import time
from collections.abc import Sequence

import structlog

from trailtext.errors import Misconfigured, Unavailable
from trailtext.hazards.registry import kinds
from trailtext.reading.classifier import Classifier
from trailtext.reading.inbound import read_text
from trailtext.records.inbound import Inbound
from trailtext.records.turn import Turn
from trailtext.settings import Settings
from trailtext.stores.inbox import Inbox
from trailtext.stores.senders import Senders

_CLASSIFYING_S = 0.02
"""How long a batch of texts may wait for the classifier. The rest meet it as their turns start."""
_DOWNLOAD_AGAIN_S = 600

log = structlog.get_logger()


class Reader:
    """Reads by phrases from the start, and also by meaning once the classifier is loaded."""

    def __init__(self, settings: Settings) -> None:
        self._folder = settings.sentence_model_dir
        self._kinds = tuple(kinds(settings).values())
        self._classifier: Classifier | None = None

    def load_classifier(self) -> None:
        """A model that is not on this machine yet is downloaded in the background."""
        read_text("Compile the cues before the first text.", kinds=self._kinds)
        if not self._load(download=False):
            threading.Thread(target=self._download, name="sentence model", daemon=True).start()

    def read(self, turn: Turn, *, by_meaning: bool = True) -> Inbound:
        """Does whatever part of the reading is not yet stored in the turn."""
        if turn.inbound is None:
            turn.inbound = read_text(turn.text, pin=turn.pin, kinds=self._kinds)
        if by_meaning and self._classifier:
            turn.inbound = self._classifier.refine(turn.inbound)
        return turn.inbound

    def read_again(self, text: str) -> Inbound:
        """An earlier text, of which a conversation keeps only the words."""
        inbound = read_text(text, kinds=self._kinds)
        return self._classifier.refine(inbound) if self._classifier else inbound

    def _download(self) -> None:
        while not self._load(download=True):
            time.sleep(_DOWNLOAD_AGAIN_S)

    def _load(self, *, download: bool) -> bool:
        """False if a download may help."""
        try:
            self._classifier = Classifier(self._folder, download=download)
        except (Unavailable, Misconfigured) as error:
            log.warning("texts are read by phrases alone", reason=str(error))
            return isinstance(error, Misconfigured)
        return True


class Intake:
    """A text that has been accepted before is dropped."""

    def __init__(self, reader: Reader, senders: Senders, inbox: Inbox, urgent_inbox: Inbox) -> None:
        self._reader = reader
        self._senders = senders
        self._inboxes = {True: urgent_inbox, False: inbox}

    def accept(self, turn: Turn) -> Turn:
        self._queue([turn])
        return turn

    def accept_from_phones(self, turns: Sequence[Turn]) -> None:
        """Each turn is given the scope of its address."""
        scopes = self._senders.scopes([turn.address for turn in turns])
        for turn, scope in zip(turns, scopes, strict=True):
            turn.scope = scope
        self._queue(turns)

    def _queue(self, turns: Sequence[Turn]) -> None:
        deadline = time.monotonic() + _CLASSIFYING_S
        for turn in turns:
            inbound = self._reader.read(turn, by_meaning=time.monotonic() < deadline)
            turn.urgent = self._is_urgent(turn.scope, inbound)
        for urgent, inbox in self._inboxes.items():
            for turn in inbox.accept(*(turn for turn in turns if turn.urgent == urgent)):
                log.info("text accepted", turn=turn.id, urgent=urgent)

    def _is_urgent(self, scope: str, inbound: Inbound) -> bool:
        # YES opts back in. From anyone else it is an answer to a question.
        plain_yes = inbound.keyword == "yes" and self._senders.standing(scope) != "opted_out"
        return inbound.is_emergency or bool(inbound.keyword and not plain_yes)
