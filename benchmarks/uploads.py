"""Uploads at and past each stated limit: python -m benchmarks.uploads [WORD]

Each file is read and made into a trail by a fresh process whose address space is capped at 1 GB.
Exits with 1 unless a file at a limit is handled, and one past it is refused within two seconds
of CPU time. WORD keeps only the cases whose names contain it.
"""

import io
import json
import resource
import subprocess
import sys
import time
import zipfile
from pathlib import Path

CAP_BYTES = 1 << 30
REFUSE_WITHIN_S = 2
MB = 1 << 20
TWICE = "two files"
"""A case with this in its name gives its file as the route and again as the markers."""


def path(count, step=5e-5):
    return ((f"-121.{i % 7:05}", f"{20 + i * step:.5f}") for i in range(count))


def gpx(body):
    return f"<gpx>{body}</gpx>".encode()


def trkseg(points):
    return "<trkseg>" + "".join(f'<trkpt lat="{y}" lon="{x}"/>' for x, y in points) + "</trkseg>"


def kml(coordinates, more=""):
    line = f"<LineString><coordinates>{coordinates}</coordinates></LineString>"
    return f"<kml><Placemark><name>🥾 Ridge</name>{line}</Placemark>{more}</kml>".encode()


def kml_line(count, joint=" "):
    return joint.join(f"{x},{y},0" for x, y in path(count))


def kmz(document, files=1):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("doc.kml", document)
        for number in range(files - 1):
            archive.writestr(f"{number}.kml", "<kml/>")
    return buffer.getvalue()


def padded_kml(size):
    room = size - len(kml(kml_line(9), "<a></a>"))
    return kml(kml_line(9), f"<a>{'x' * room}</a>")


def geojson(count, extra="0"):
    points = ",".join(f"[{x},{y}]" for x, y in path(count))
    return f'{{"type":"LineString","coordinates":[{points}],"extra":[{extra}]}}'.encode()


def waypoints(count, name):
    points = enumerate(path(count, 1e-3 if name else 5e-5))
    return "".join(
        f'<wpt lat="{y}" lon="{x}"><name>{name and f"{name} {i * 0.069:.3f}"}</name></wpt>'
        for i, (x, y) in points
    )


def marked_line(markers, points):
    """The line is as long as the markers span, whatever its number of points."""
    line = trkseg(path(points, markers * 1e-3 / (points - 1)))
    return gpx(f"<trk>{line}</trk>{waypoints(markers, 'Mile')}")


def laden_markers():
    """A line with two markers, one of which has as large a property as JSON's limits allow."""
    start, end = ([float(x), float(y)] for x, y in path(2, 0.01))
    bulk = [{str(i): "ab"} for i in range(999_900)]
    features = [
        {"type": "Feature", "geometry": {"type": kind, "coordinates": at}, "properties": fields}
        for kind, at, fields in [
            ("LineString", [start, end], {}),
            ("Point", start, {"mile": 0}),
            ("Point", end, {"mile": 0.7, "bulk": bulk}),
        ]
    ]
    return json.dumps(features, separators=(",", ":")).encode()


def placemarks(count):
    point = "<Placemark><Point><coordinates>{},{}</coordinates></Point></Placemark>"
    return "".join(point.format(x, y) for x, y in path(count))


def pieces(count):
    starts = (20 + (i * 7919 % count) / 100 for i in range(count))
    return "".join(trkseg([(-121, y), (-121, y + 0.005)]) for y in starts)


def csv(count):
    return ("lon,lat\n" + "".join(f"{x},{y}\n" for x, y in path(count))).encode()


def named_rows(count):
    """A track, which is one shape, with a name on all but two of its rows."""
    rows = (f"{x},{y},{i if i > 1 else ''}\n" for i, (x, y) in enumerate(path(count + 1)))
    return f"lon,lat,name\n{''.join(rows)}".encode()


SHORT = f"<trk>{trkseg(path(9))}</trk>"
CASES = {
    "points, GPX": (500_000, lambda n: gpx(f"<trk>{trkseg(path(n))}</trk>")),
    "points, KML": (500_000, lambda n: kml(kml_line(n))),
    "points, KML with only commas": (500_000, lambda n: kml(kml_line(n, ","))),
    "points, GeoJSON": (500_000, geojson),
    "rows, CSV": (500_000, csv),
    "shapes, CSV": (100_000, named_rows),
    "shapes, GPX": (100_000, lambda n: gpx(SHORT + waypoints(n - 1, ""))),
    "shapes, KML": (100_000, lambda n: kml(kml_line(9), placemarks(n - 1))),
    "markers": (20_000, lambda n: marked_line(n, points=20_000)),
    "pieces": (1000, lambda n: gpx(f"<trk>{pieces(n)}</trk>")),
    "XML elements": (1_500_000, lambda n: gpx(SHORT + "".join(f"<a{i}/>" for i in range(n - 12)))),
    "XML nesting": (64, lambda n: gpx(SHORT + "<a>" * (n - 1) + "</a>" * (n - 1))),
    "JSON nesting": (64, lambda n: geojson(9, "[" * (n - 2) + "]" * (n - 2))),
    "JSON lists": (
        1_000_000,
        lambda n: geojson(9, ",".join(f'{{"{i}":"ab"}}' for i in range(n - 12))),
    ),
    "JSON values": (2_500_000, lambda n: geojson(9, ",".join(['"ab"'] * (n - 18)))),
    "KMZ unzipped": (50 * MB, lambda n: kmz(padded_kml(n))),
    "KMZ files": (2000, lambda n: kmz(kml(kml_line(9)), n)),
    "KMZ of short positions": (
        500_000,
        lambda n: kmz(kml("1,1 1,2 " * (n // 2) + "1,1" * (n % 2))),
    ),
}
AT_SEVERAL = {
    "markers and points": lambda: marked_line(20_000, points=480_000),
    f"{TWICE}, JSON lists": laden_markers,
}
FAR_PAST = {
    "KMZ of 12 MB of positions": lambda: kmz(kml("1,1 " * 3 * MB)),
    "KMZ of 48 MB of words": lambda: kmz(kml("11 " * 16 * MB)),
    "KMZ of one tag": lambda: kmz(kml("", "<a " + "".join(f'a{i}="" ' for i in range(MB)) + "/>")),
}


def handle():
    """In the capped process: the file is on standard input."""
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    from trailtext.errors import TooLarge
    from trailtext.queries.trail_upload import AddTrail, StagedFile
    from trailtext_workers.routefiles.reader import read
    from trailtext_workers.trails.assembly import assemble
    from trailtext_workers.trails.packing import pack

    data, started = sys.stdin.buffer.read(), time.process_time()
    request = AddTrail(file=StagedFile(filename="ridge", blob=""))
    try:
        route = read(data, "ridge")
        markers = read(data, "markers", as_markers=True) if TWICE in sys.argv[1] else None
        pack(assemble(request, route, markers)[0][0])
        outcome = "saved"
    except TooLarge:
        outcome = "refused"
    # `getrusage` would count the parent's memory too.
    peak_mb = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) >> 10
    print(json.dumps([outcome, time.process_time() - started, peak_mb]))


def measure(name, data, expected):
    command = [sys.executable, "-c", "from benchmarks.uploads import handle; handle()", name]
    done = subprocess.run(command, input=data, capture_output=True)
    if done.returncode:
        print(f"MISS  {name}: {done.stderr.decode().strip()[-300:]}")
        return False
    outcome, cpu_s, peak_mb = json.loads(done.stdout)
    is_met = outcome == expected and (outcome == "saved" or cpu_s <= REFUSE_WITHIN_S)
    figures = f"{len(data) / MB:5.1f} MB  {outcome:7}  {cpu_s:5.1f} s  peak {peak_mb} MB"
    print(f"{'ok' if is_met else 'MISS':4}  {name:42}  {figures}", flush=True)
    return is_met


def main(word=""):
    results = []
    for name, (limit, make) in CASES.items():
        if word in name:
            results.append(measure(f"{name}: at", make(limit), "saved"))
            results.append(measure(f"{name}: past", make(limit + 1), "refused"))
    for cases, expected in ((AT_SEVERAL, "saved"), (FAR_PAST, "refused")):
        results += [measure(name, make(), expected) for name, make in cases.items() if word in name]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
