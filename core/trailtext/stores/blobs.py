"""Objects in MinIO, through plain S3 calls."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from urllib.parse import urlsplit

import urllib3
from minio import Minio
from minio.deleteobjects import DeleteObject
from minio.error import MinioException, S3Error

from trailtext.errors import NotFound, StoreDown
from trailtext.settings import Settings

_PART_BYTES = 128 << 20
"""Above every object we write, so that each goes up in one request."""


SHARED_PREFIX = "shared/"
"""Rows that are the same for many senders and say nothing of any, named by their hash."""


def in_use_key(blob: str) -> str:
    """While this Redis key lives, a shared object is known to be stored and is not deleted."""
    return f"in-use:{blob}"


def scope_prefix(scope: str) -> str:
    """Where everything of one scope lives, so that erasing it is one sweep."""
    return f"scopes/{scope}/"


class Blobs:
    def __init__(self, settings: Settings) -> None:
        url = urlsplit(settings.s3_url)
        # The client's own timeouts would block for half an hour on a frozen server.
        self._pool = urllib3.PoolManager(
            timeout=urllib3.Timeout(connect=1, read=5), retries=urllib3.Retry(total=1), maxsize=32
        )
        self._bucket = settings.s3_bucket
        self._client = Minio(
            endpoint=url.netloc,
            access_key=settings.secret("s3_access_key"),
            secret_key=settings.secret("s3_secret_key"),
            secure=url.scheme == "https",
            region=settings.s3_region,
            http_client=self._pool,
        )

    def put(self, key: str, data: bytes, content_type: str = "application/octet-stream") -> None:
        with _reaching():
            try:
                self._put(key, data, content_type)
            except S3Error as error:
                if error.code != "NoSuchBucket":
                    raise
                self._make_bucket()
                self._put(key, data, content_type)

    def get(self, key: str) -> bytes:
        with _reaching():
            response = self._client.get_object(self._bucket, key)
            try:
                return response.read()
            finally:
                response.close()
                response.release_conn()

    def listing(self, prefix: str = "") -> dict[str, datetime]:
        """The keys under a prefix, each with the time it was written."""
        try:
            with _reaching():
                objects = self._client.list_objects(self._bucket, prefix, recursive=True)
                return {
                    found.object_name: found.last_modified
                    for found in objects
                    if found.object_name and found.last_modified
                }
        except NotFound:
            return {}

    def delete(self, keys: Iterable[str]) -> None:
        if doomed := [DeleteObject(key) for key in keys]:
            with _reaching():
                if list(self._client.remove_objects(self._bucket, doomed)):
                    raise StoreDown("The object store refused a deletion.")

    def ping(self) -> None:
        with _reaching():
            if not self._client.bucket_exists(self._bucket):
                self._make_bucket()

    def close(self) -> None:
        self._pool.clear()

    def _put(self, key: str, data: bytes, content_type: str) -> None:
        self._client.put_object(
            self._bucket, key, io.BytesIO(data), len(data), content_type, part_size=_PART_BYTES
        )

    def _make_bucket(self) -> None:
        try:
            self._client.make_bucket(self._bucket)
        except S3Error as error:
            if error.code not in ("BucketAlreadyOwnedByYou", "BucketAlreadyExists"):
                raise


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except S3Error as error:
        if error.code in ("NoSuchKey", "NoSuchBucket"):
            raise NotFound("The stored object is gone.") from None
        raise StoreDown(f"The object store refused the request ({error.code}).") from None
    except (MinioException, urllib3.exceptions.HTTPError, OSError):
        raise StoreDown("The object store did not answer.") from None
