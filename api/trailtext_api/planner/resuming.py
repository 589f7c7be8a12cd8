"""Reading a text as the answer to a question that we asked."""

import asyncio
from dataclasses import replace

from trailtext.geography.names import STATE_WORDS
from trailtext.reading import cues
from trailtext.reading.keywords import words_of
from trailtext.records.base import now
from trailtext.records.conversation import Question
from trailtext_api.planner import recall
from trailtext_api.planner.request import WATCHES, Request, history, read_request, today
from trailtext_api.planner.subject import FoundNames, find_names, stray_words
from trailtext_api.session import Session
from trailtext_api.tools.caller import POSITION_LIFE

_MOST_WORDS = 6
_CLEAR = 0.9
_ONLY_A_PLACE = 0.2
"""With more danger than this, a text may say more than where its sender is."""
_CARRIED = ("heading", "ahead_miles", "radius_miles", "miles_per_day", "days", "days_ago")


async def read_in_context(session: Session) -> tuple[Request, FoundNames | None]:
    """The text's request and names. If it answers our question, the request is the earlier one."""
    reply = read_request(session.inbound, today(session))
    question = _open_question(session)
    if question is None:
        names = await _names(session, reply)
        if names and (fuller := await _with_the_last_text(session, reply, names)):
            return fuller
        return await _without_names(session, reply, names) if names else reply, names
    earlier = await asyncio.to_thread(session.services.reader.read_again, question.text)
    original = read_request(earlier, today(session))
    if choice := chosen(question.choices, session.inbound.text):
        if question.location:
            return original, await _names(session, original, choice=choice)
        return original, await find_names(session, choice)
    is_a_state = " ".join(_telling_words(session.inbound.text)) in STATE_WORDS
    if is_a_state and question.location and not original.where.unread:
        return original, await find_names(session, f"{question.location}, {session.inbound.text}")
    names = await _names(session, reply)
    reply = await _without_names(session, reply, names) if names else reply
    may_be_a_cry = reply.inbound.meaning and reply.inbound.meaning.danger >= _ONLY_A_PLACE
    if names and may_be_a_cry and stray_words(reply, names):
        return reply, names
    gives_a_place = session.inbound.sender or (names and not names.found.names_nothing)
    if not gives_a_place or reply.asks(*WATCHES) or (reply.inbound.understood and reply.lookups):
        return reply, names
    carried = {
        name: getattr(reply.where, name) or getattr(original.where, name) for name in _CARRIED
    }
    return replace(original, where=reply.where.model_copy(update=carried)), names


async def _with_the_last_text(
    session: Session, request: Request, names: FoundNames
) -> tuple[Request, FoundNames] | None:
    """ "She is going north" completes the text before it, and is read as part of that."""
    where, last = request.where, recall.answered(session)[:1]
    adds_a_detail = request.is_bare and (where.heading or where.miles_per_day)
    is_placed = session.inbound.position or not names.found.names_nothing
    if not adds_a_detail or is_placed or not last or last != history(session)[-1:]:
        return None
    text = f"{last[0].text}\n{request.inbound.text}"
    both = await asyncio.to_thread(session.services.reader.read_again, text)
    fuller = read_request(both, today(session))
    if fuller.asks(*WATCHES) or where.heading not in (None, fuller.where.heading):
        return None
    found = await _names(session, fuller)
    return (fuller, found) if found and found.found.places and not found.doubts else None


async def _without_names(session: Session, request: Request, names: FoundNames) -> Request:
    """A name that the classifier has never met sways it, so a doubtful text is read without."""
    inbound, text, found = request.inbound, names.text, names.found
    stand_ins = {each.span: "town" for each in found.places if each.place.given_as == "name"}
    stand_ins |= {each.span: "fire" for each in found.fires}
    first = inbound.meaning
    if not (stand_ins and first) or (first.probability >= _CLEAR and first.danger < 1 - _CLEAR):
        return request
    for (start, end), word in sorted(stand_ins.items(), reverse=True):
        text = text[:start] + word + text[end:]
    again = (await asyncio.to_thread(session.services.reader.read_again, text)).meaning or first
    surer = max(first, again, key=lambda meaning: meaning.probability)
    danger = first.danger if first.danger == 1 else min(first.danger, again.danger)
    others = [*first.others, *again.others]
    meaning = surer.model_copy(update={"danger": danger, "others": others})
    return read_request(inbound.model_copy(update={"meaning": meaning}), today(session))


async def _names(session: Session, request: Request, **more: object) -> FoundNames | None:
    text, understood = request.inbound.text, request.inbound.understood
    told = recall.told_fires(session)
    is_another_fire = request.asks("same_again") and recall.was_about_a_fire(session)
    about_fires = is_another_fire or request.asks("details", "growth", "compare")
    more |= {"told": told, "aboutFires": about_fires}
    more |= {"onFoot": session.conversation.device == "satellite"}
    return await find_names(session, text, understood=understood, **more)


def _open_question(session: Session) -> Question | None:
    life = POSITION_LIFE[session.conversation.device]
    return next((e.question for e in history(session)[-1:] if now() - e.at < life), None)


def _telling_words(text: str) -> list[str]:
    words = words_of(text)
    return [word for word in words if not cues.cue("around_a_choice").fullmatch(word)] or words


def chosen(options: list[str], text: str) -> str | None:
    """The one choice that a short reply picks, by its number, its state or a word of its own."""
    words = _telling_words(text)
    if not words or len(words) > _MOST_WORDS:
        return None
    said = " ".join(words)
    for number, (option, ordinal) in enumerate(zip(options, recall.ORDINALS, strict=False), 1):
        if said == str(number) or cues.cue(ordinal).fullmatch(said):
            return option
    for wanted in ({*words}, {STATE_WORDS.get(word, word).lower() for word in words}):
        if len(fits := [each for each in options if wanted <= {*words_of(each)}]) == 1:
            return fits[0]
    code = STATE_WORDS.get(said, "").lower()
    fits = [option for option in options if code in words_of(option)]
    return fits[0] if len(fits) == 1 else None
