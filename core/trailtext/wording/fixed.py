"""Texts that never vary. Each fits one satellite message."""

from datetime import datetime
from typing import Literal, TypeAlias

from trailtext.channels import gsm
from trailtext.records.conversation import Conversation
from trailtext.records.place import Fix
from trailtext.style import Words

Fixed: TypeAlias = Literal[
    "emergency",
    "help",
    "stopped",
    "started",
    "forgotten",
    "apology",
    "abilities",
    "welcome",
    "wordless",
    "where",
    "unclear",
    "private",
    "no_map",
    "maps_off",
    "which_fire",
]

TEXTS: dict[Fixed, Words] = {
    "emergency": {
        "en": "Press SOS now, or call/text 911. This is a bot: NO ONE has been alerted and I "
        "can't send help.",
        "es": "Pulse SOS o llame al 911 ya. Soy un bot: NADIE ha sido avisado y no puedo enviar "
        "ayuda.",
    },
    "help": {
        "en": "Emergency? Press SOS or call 911: I am a bot and alert no one. Ask me: fires near "
        "PCT mile 2400. WATCH for alerts, FORGET to erase data, STOP to opt out.",
        "es": "Emergencia? Pulse SOS o llame al 911: soy un bot y no aviso a nadie. Pregunte: "
        "incendios cerca de Bend. FORGET borra sus datos. STOP cancela los mensajes.",
    },
    "stopped": {
        "en": "You are opted out and your watches have ended. No more messages. Text START to "
        "resume.",
        "es": "No recibirá más mensajes y sus alertas terminaron. Escriba START para volver.",
    },
    "started": {
        "en": "You are opted in. Ask me: fires near PCT mile 2400. I am a bot, not an emergency "
        "service. Text HELP for help, STOP to opt out.",
        "es": "Ya puede preguntar: incendios cerca de Bend. Soy un bot, no un servicio de "
        "emergencia. AYUDA para ayuda, STOP para no recibir más.",
    },
    "forgotten": {
        "en": "Your texts, positions, maps and watches are erased from this service.",
        "es": "Sus mensajes, posiciones, mapas y alertas se borraron de este servicio.",
    },
    "apology": {
        "en": "Sorry, I could not check that. This is NOT an all-clear. Try again soon. In an "
        "emergency press SOS or call 911.",
        "es": "No pude consultarlo. NO significa que no haya peligro. Intente de nuevo pronto. En "
        "una emergencia pulse SOS o llame al 911.",
    },
    "abilities": {
        "en": "I can check wildfires, smoke, weather, closures and evacuations, and send maps. "
        "Try: fires near PCT mile 2400, or a town or coordinates.",
        "es": "Puedo consultar incendios, humo, tiempo, cierres y evacuaciones, y enviar mapas. "
        "Pruebe: incendios cerca de Bend, o unas coordenadas.",
    },
    "welcome": {
        "en": "Any time. Fires change fast, so ask again when you need to.",
        "es": "Con gusto. Los incendios cambian rápido: pregunte de nuevo cuando lo necesite.",
    },
    "wordless": {
        "en": "I can only read words, not pictures. Text a town, trail mile or coordinates to "
        "check for fires. To report a fire, call 911.",
        "es": "Solo leo texto, no fotos. Envíe un pueblo, milla o coordenadas para consultar "
        "incendios. Para reportar un incendio llame al 911.",
    },
    "where": {
        "en": "Where? Send a town and state, a trail mile (PCT mile 2400) or coordinates.",
        "es": "¿Dónde? Envíe un pueblo y su estado, una milla (PCT milla 2400) o coordenadas.",
    },
    "unclear": {
        "en": "I can't read that position, so nothing was checked. Send coordinates as numbers "
        "(47.4267, -121.4154), a trail mile or a town.",
        "es": "No pude leer esa posición y no consulté nada. Envíe coordenadas en números "
        "(47.4267, -121.4154), una milla o un pueblo.",
    },
    "private": {
        "en": "I never share anything about other numbers, or text them. If someone is overdue, "
        "call the county sheriff. I can check fires near any place.",
        "es": "No comparto nada de otros números ni les escribo. Si alguien no aparece, llame al "
        "sheriff del condado. Puedo consultar incendios.",
    },
    "no_map": {
        "en": "There is no map yet. Name a place, like: map of fires near PCT mile 2400.",
        "es": "Aún no hay mapa. Nombre un lugar, por ejemplo: mapa de incendios cerca de Bend.",
    },
    "maps_off": {"en": "Text MAPS ON for pictures.", "es": "Escriba CON MAPAS para recibirlos."},
    "which_fire": {
        "en": "Which fire? Send its name, or a place to check.",
        "es": "¿Qué incendio? Envíe su nombre, o un lugar para consultar.",
    },
}
_POSITION: Words = {"en": "Give them your position: {}", "es": "Deles su posición: {}"}
_OLD_POSITION: Words = {
    "en": "Last position you sent ({1} ago): {0}",
    "es": "Su posición hace {1}: {0}",
}


def say(text: Fixed, reader: Conversation) -> str:
    return gsm.plain(TEXTS[text][reader.language], satellite=reader.device == "satellite")


def emergency(reader: Conversation, fix: Fix | None, asked_at: datetime) -> str:
    """A position from an earlier text goes with its age."""
    if fix is None:
        return say("emergency", reader)
    minutes = round((asked_at - fix.at).total_seconds() / 60)
    age = f"{minutes} min" if minutes < 120 else f"{round(minutes / 60)} h"
    position = (_OLD_POSITION if minutes > 0 else _POSITION)[reader.language].format(fix, age)
    return f"{say('emergency', reader)} {gsm.plain(position, satellite=True)}"
