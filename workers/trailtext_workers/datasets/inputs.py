"""The stored datasets that a tool reads, and what a result inherits from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import geopandas as gpd
import pandas as pd

from trailtext.datasets import LAST, marked
from trailtext.errors import BadInput, NotCovered, NotFound, Unavailable
from trailtext.locales import words
from trailtext.records.gap import Gap, distinct
from trailtext.records.layer import Details, Layer, layer_key
from trailtext_workers.context import Context
from trailtext_workers.datasets.cells import value_columns
from trailtext_workers.frames import public_columns
from trailtext_workers.retrieved import Retrieved


@dataclass(frozen=True)
class Dataset:
    layer: Layer
    rows: pd.DataFrame
    """Without the private columns."""


def read(context: Context, reference: str) -> Dataset:
    """One that failed raises, so that it never reads as having no rows."""
    layer_id = _identify(context, reference.strip())
    try:
        layer = context.layer(layer_id)
    except NotFound:
        in_view = ", ".join(context.layer_ids[-12:]) or "none"
        raise BadInput(f"There is no dataset {reference[:40]!r}. In view: {in_view}.") from None
    except Unavailable:
        failed = context.runtime.tables.layers.require(layer_key(context.scope, layer_id))
        kinds = {"unavailable": Unavailable, "fetching": Unavailable, "not_covered": NotCovered}
        why = f"{failed.id} is {failed.status}, which is not the same as empty."
        raise kinds.get(failed.status, BadInput)(why) from None
    (layer,) = replace(context, layer_ids=[layer.id]).layers() or [layer]  # it may have gone stale
    frame = context.table(layer)
    return Dataset(layer, frame[public_columns(frame)])


def _identify(context: Context, reference: str) -> str:
    """The newest is meant even if it failed, so that a broken chain never skips a step."""
    if re.search(r"-\d+$", reference):
        return reference
    name, layers = reference.lower(), sorted(context.layers(), key=lambda layer: layer.order)
    if name == LAST:
        fitting = [layer for layer in layers if layer.role == "data"] or layers
    else:
        fitting = [layer for layer in layers if layer.source == name]
    return fitting[-1].id if fitting else reference


def column(rows: pd.DataFrame, name: str) -> str:
    """A column's own name, given in any case and with or without underscores."""
    names = value_columns(rows)
    alike = [own for own in names if _letters(own) == _letters(name)]
    if name in names or len(alike) == 1:
        return name if name in names else alike[0]
    raise BadInput(f"There is no column {name[:40]!r}. The columns are: {', '.join(names)}.")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def derived(
    rows: pd.DataFrame, inputs: Sequence[Dataset], details: Details, missing: Sequence[Gap] = ()
) -> Retrieved:
    """No fresher and no more complete than its inputs. It stands for the first one's ground."""
    layers = [dataset.layer for dataset in inputs]
    first = layers[0]
    title = first.title
    if first.role != "data":
        # Some of a layer's rows must not pass for all of them on a map.
        title = words("layer.selection", title=title)
    gaps = [*(gap for layer in layers for gap in layer.missing), *missing]
    credit = (part for layer in layers for part in layer.credit.split(", ") if part)
    notes = dict.fromkeys(layer.note for layer in layers if layer.note)
    return Retrieved(
        rows,
        place=first.place,
        radius_miles=first.radius_miles,
        checked_at=min((layer.checked_at for layer in layers if layer.checked_at), default=None),
        stale=any(layer.stale for layer in layers),
        missing=distinct(gaps),
        note=" ".join(n for n in notes if not any(n in other and n != other for other in notes))
        or None,
        details=details.model_copy(update={"inputs": [layer.id for layer in layers]}),
        title=title,
        credit=", ".join(dict.fromkeys(credit)),
        style=marked(title) if isinstance(rows, gpd.GeoDataFrame) else None,
    )
