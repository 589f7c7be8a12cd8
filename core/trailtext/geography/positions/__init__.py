"""Positions as people type, paste and share them. All results are WGS84."""

from trailtext.geography.positions.finder import find_position, find_positions, write_position
from trailtext.geography.positions.readings import Found, Reason, Repair, Unclear

__all__ = [
    "Found",
    "Reason",
    "Repair",
    "Unclear",
    "find_position",
    "find_positions",
    "write_position",
]
