"""Signs that a line is a record of a walk rather than the trail, so that its miles may be wrong."""

import numpy as np

from trailtext_workers.geometry.mileage import Floats
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.routefiles.wild_points import GAP_MILES, step_miles

_MILES_PER_DEGREE = 69
_CELL_MILES = 0.02
"""Two passes along one path mostly fall in the same squares of this size."""
_RETRACED_MILES = 0.5
_MOST_SAMPLES = 400_000


def line_warnings(trail: Trail) -> list[str]:
    steps = step_miles(np.column_stack([trail.lon, trail.lat]))
    steps[trail.starts[1:] - 1] = 0
    warnings = []
    if trail.lon.min() > 0:
        warnings.append(
            f"{trail.name}: the line is at longitude {trail.lon[0]:.0f} east, where no fire is "
            "covered. In the Americas, longitudes have a minus sign."
        )
    if steps.max() > max(GAP_MILES, 20 * np.median(steps)):
        warnings.append(
            f"{trail.name}: the line runs straight for {steps.max():.1f} miles from mile "
            f"{trail.miles[steps.argmax()]:.1f}. If the recorder was off there, draw that part."
        )
    if (mile := _first_retraced_mile(trail, steps)) is not None:
        warnings.append(
            f"{trail.name}: the line doubles back on itself near mile {mile:.1f}, so one spot has "
            "two miles. If it records a walk out and back, upload only the way out."
        )
    return warnings


def _first_retraced_mile(trail: Trail, steps: Floats) -> float | None:
    """Where the line first spends half a mile mostly on ground that it has covered before."""
    along = np.concatenate([[0], np.cumsum(steps)])
    spacing = max(_CELL_MILES / 2, along[-1] / _MOST_SAMPLES)
    samples = np.arange(0, along[-1], spacing)
    window = round(_RETRACED_MILES / spacing)
    if not 1 < window < len(samples):
        return None
    lon, lat = np.interp(samples, along, trail.lon), np.interp(samples, along, trail.lat)
    flat = np.column_stack([lon * np.cos(np.radians(lat.mean())), lat]) * _MILES_PER_DEGREE
    cells = np.floor(flat / _CELL_MILES).astype(np.int64) @ np.array([1 << 32, 1])
    _, first_visits, cell_numbers = np.unique(cells, return_index=True, return_inverse=True)
    # The legs of a switchback are also side by side, but one soon follows the other.
    is_retraced = samples - samples[first_visits[cell_numbers]] > _RETRACED_MILES
    starts = np.flatnonzero(np.convolve(is_retraced, np.ones(window), "valid") > window / 2)
    if not len(starts):
        return None
    first = starts[0] + is_retraced[starts[0] :].argmax()
    return float(np.interp(samples[first] - _RETRACED_MILES / 2, along, trail.miles))
