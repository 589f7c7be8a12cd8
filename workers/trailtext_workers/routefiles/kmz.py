"""The KML inside a KMZ."""

import io
import zipfile
import zlib
from collections.abc import Iterator

from trailtext.errors import BadInput, TooLarge

MAX_UNZIPPED_MB = 50
MAX_ENTRIES = 2000
_ENTRY_MARK = b"PK\x01\x02"


def documents(data: bytes) -> Iterator[bytes]:
    """Each KML in the archive in turn, since the main one may only link to the others."""
    if data.count(_ENTRY_MARK) > MAX_ENTRIES:
        raise TooLarge(f"The archive holds more than {MAX_ENTRIES:,} files.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = [entry for entry in archive.infolist() if _is_kml(entry.filename)]
            if not entries:
                raise BadInput(
                    "The archive holds no KML, so it is not a KMZ. "
                    "Unzip it, or export a spreadsheet as CSV and a shapefile as GeoJSON."
                )
            if sum(entry.file_size for entry in entries) > MAX_UNZIPPED_MB << 20:
                raise TooLarge(f"The archive unzips to more than {MAX_UNZIPPED_MB} MB.")
            yield from (_unzip(archive, entry) for entry in entries)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError):
        raise BadInput("The archive is damaged, cut off or locked with a password.") from None


def _is_kml(path: str) -> bool:
    return path.lower().endswith(".kml") and not path.startswith("__MACOSX/")


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """The stated size may be a lie, and only deflate can be stopped on reaching it."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInput("The archive is not compressed with deflate, as a KMZ must be.")
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)
