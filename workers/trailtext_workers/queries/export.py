"""Write a dataset as a file, and make the link that serves it."""

from datetime import timedelta

from trailtext.queries.export import ConvertLayer, Export, ExportDataset
from trailtext.records.base import now
from trailtext.records.map import Link, new_token
from trailtext.stores.blobs import scope_prefix
from trailtext_workers.context import Context
from trailtext_workers.datasets.files import FORMATS
from trailtext_workers.datasets.inputs import read

LINK_LIFE = timedelta(days=1)
_SAMPLE = "SAMPLE: made up by Trailtext, not real data"


def answer(query: ExportDataset | ConvertLayer, context: Context) -> Export:
    dataset = read(context, query.dataset_id)
    layer, kind, token = dataset.layer, FORMATS[query.format], new_token()
    rows, credit = dataset.rows, layer.credit
    if layer.sample:
        # A file is renamed and its rows are copied, so each row carries the mark.
        rows, credit = rows.assign(sample=_SAMPLE), _SAMPLE
    data = kind.write(rows, credit)
    link = Link(
        id=token,
        scope=context.scope,
        blob=f"{scope_prefix(context.scope)}exports/{token}.{kind.suffix}",
        media_type=kind.media_type,
        filename=f"{'SAMPLE-' * layer.sample}{layer.id}.{kind.suffix}",
        expires_at=now() + min(LINK_LIFE, timedelta(seconds=context.settings.retention_s)),
    )
    # The record comes first, so that a crash leaves no object that the sweep would miss.
    context.runtime.tables.links.put(link)
    context.runtime.blobs.put(link.blob, data, link.media_type)
    return Export(
        link_id=token,
        url=f"{context.settings.public_url}/d/{token}.{kind.suffix}",
        format=query.format,
        row_count=len(dataset.rows),
        size_bytes=len(data),
        expires_at=link.expires_at,
        timezone=layer.place.timezone if layer.place else "UTC",
        stale=layer.stale,
        missing=layer.missing,
    )
