"""What a sender reads when a limit stops their answer. Each fits one satellite message."""

from trailtext.style import Words

REFUSALS: dict[str, Words] = {
    "too_many": {
        "en": "Too many texts this hour, so I did not check. This is NOT an all-clear. Try again "
        "later. In an emergency press SOS or call 911.",
        "es": "Demasiados mensajes esta hora: no lo consulté. NO significa que no haya peligro. "
        "Intente más tarde. En una emergencia pulse SOS o llame al 911.",
    },
    "over_budget": {
        "en": "This service has hit its daily limit, so I did not check. This is NOT an all-clear. "
        "Ask rangers or the sheriff. In an emergency press SOS or call 911.",
        "es": "El servicio llegó a su límite diario: no lo consulté. NO significa que no haya "
        "peligro. Pregunte al sheriff. En una emergencia pulse SOS o llame al 911.",
    },
}
