"""How an added source reads its service."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import parse_qsl

from trailtext.decoding import decode
from trailtext.errors import BadInput, ServiceFailed
from trailtext.sources.added.listing import is_arcgis
from trailtext.types import Json
from trailtext_workers.context import Context
from trailtext_workers.feeds import arcgis
from trailtext_workers.feeds.geojson import features_of
from trailtext_workers.http import HttpReply

_PASSED_ON = ("token",)


@dataclass(frozen=True)
class Requests:
    """The `Web` that a plug-in is handed."""

    context: Context

    def json(self, url: str, headers: Mapping[str, str] | None = None) -> object:
        return self._get(url, headers).json()

    def text(self, url: str, headers: Mapping[str, str] | None = None) -> str:
        response = self._get(url, headers)
        try:
            return decode(response.body)
        except BadInput:
            raise ServiceFailed(f"{response.host} sent something that is not text.") from None

    def features(
        self, url: str, headers: Mapping[str, str] | None = None, where: str | None = None
    ) -> list[Json]:
        if not is_arcgis(url):
            response = self._get(url, headers)
            return features_of(response.json(), response.host)
        # People paste a whole query's address as often as the layer's.
        address, _, query = url.partition("?")
        pasted = dict(parse_qsl(query))
        return arcgis.query(
            self.context.http,
            re.sub(r"(?i)(/query)?/?$", "", address, count=1),
            where=where or pasted.get("where") or "1=1",
            order_by=None,
            extra={name: pasted[name] for name in _PASSED_ON if name in pasted},
            secret_headers=headers,
        )

    def secret(self, variable: str) -> str:
        return self.context.settings.source_secret(variable)

    def _get(self, url: str, headers: Mapping[str, str] | None) -> HttpReply:
        return self.context.http.request(url, secret_headers=headers)
