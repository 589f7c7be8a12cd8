"""Made-up route files. A hundredth of a degree of latitude is 0.691 miles."""

import io
import zipfile


def north(start, end, lon=-121.0):
    """A line along a meridian, in hundredths of a degree from 47 N."""
    step = 1 if end > start else -1
    return [(lon, round(47 + i / 100, 5)) for i in range(start, end + step, step)]


def track(name, *segments):
    points = ("".join(f'<trkpt lat="{y}" lon="{x}"/>' for x, y in s) for s in segments)
    return f"<trk><name>{name}</name>{''.join(f'<trkseg>{p}</trkseg>' for p in points)}</trk>"


def waypoint(name, point):
    return f'<wpt lat="{point[1]}" lon="{point[0]}"><name>{name}</name></wpt>'


def gpx(*items):
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<gpx xmlns="http://www.topografix.com/GPX/1/1">'
    return f"{head}{''.join(items)}</gpx>".encode()


def zipped(**entries):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(zipfile.ZipInfo(name.replace("_", ".")), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
