"""Finds the points of a recording that a receiver placed far from where it was."""

import numpy as np
from numpy.typing import NDArray

from trailtext.types import METRES_PER_MILE
from trailtext_workers.geometry.mileage import GEOD
from trailtext_workers.routefiles.feature import Positions

GAP_MILES = 5
"""A longer step is not a step along a trail."""

_LEAST_JUMP_MILES = 0.25
_JUMP_IN_USUAL_STEPS = 5
_MOST_JUMPS_IN_A_RUN = 6
"""A receiver that has lost its place may jump about before it finds it again."""
_STILL_MILES = 0.1
"""A run of wild points covers less ground than this, apart from its jumps."""


def step_miles(positions: Positions) -> NDArray[np.float64]:
    return np.asarray(np.divide(GEOD.line_lengths(*positions.T), METRES_PER_MILE), np.float64)


def wild_points(positions: Positions) -> NDArray[np.bool_]:
    """True for each point of a run that the line jumps out to and straight back from.

    A run at either end of the line has only one jump, which must be longer than `GAP_MILES`.
    """
    is_wild = np.zeros(len(positions), bool)
    if len(positions) < 4 or not (steps := step_miles(positions)).any():
        return is_wild
    usual = float(np.quantile(steps[steps > 0], 0.4, method="lower"))
    is_jump = steps > max(_LEAST_JUMP_MILES, _JUMP_IN_USUAL_STEPS * usual)
    jumps = np.flatnonzero(is_jump).tolist()
    walked = np.concatenate([[0], np.cumsum(np.where(is_jump, 0, steps))])

    def is_stray(first: int, last: int, jump_miles: float) -> bool:
        ground = walked[last] - walked[first]
        return bool(ground <= max(_STILL_MILES, jump_miles / 100) and ground < walked[-1] / 2)

    resumed = 0
    for number, out in enumerate(jumps):
        for back in jumps[number + 1 : number + _MOST_JUMPS_IN_A_RUN] if out >= resumed else []:
            shorter = min(steps[out], steps[back])
            if not is_stray(out + 1, back, shorter):
                break
            if step_miles(positions[[out, back + 1]])[0] < shorter / 3:
                is_wild[out + 1 : back + 1], resumed = True, back + 1
                break
    far = max(GAP_MILES, 4 * _JUMP_IN_USUAL_STEPS * usual)
    for jump in jumps:
        if steps[jump] > far and not is_wild[jump : jump + 2].any():
            if jump == jumps[0] and is_stray(0, jump, steps[jump]):
                is_wild[: jump + 1] = True
            elif jump == jumps[-1] and is_stray(jump + 1, len(steps), steps[jump]):
                is_wild[jump + 1 :] = True
    return is_wild
