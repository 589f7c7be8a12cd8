"""The stored datasets that a tool reads."""

from dataclasses import dataclass, replace

import pandas as pd

from trailtext.errors import BadInput, NotFound
from trailtext.records.layer import Layer
from trailtext_workers.context import Context
from trailtext_workers.frames import public_columns


@dataclass(frozen=True)
class Dataset:
    layer: Layer
    rows: pd.DataFrame
    """Without the private columns."""


def read(context: Context, dataset_id: str) -> Dataset:
    """One that failed raises, so that it never reads as having no rows."""
    try:
        layer = context.layer(dataset_id.strip())
    except NotFound:
        in_view = ", ".join(context.layer_ids[-12:]) or "none"
        raise BadInput(f"There is no dataset {dataset_id[:40]!r}. In view: {in_view}.") from None
    (layer,) = replace(context, layer_ids=[layer.id]).layers() or [layer]  # it may have gone stale
    frame = context.table(layer)
    return Dataset(layer, frame[public_columns(frame)])
