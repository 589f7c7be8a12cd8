"""A made-up OpenStreetMap behind a strict Overpass: anything but a trail query gets a 400."""

import re

from trailtext_cli.sample.server import Response

URL = "https://overpass-api.de/api/interpreter"
_STRING = r'"(?:[^"\\\n]|\\["\\])*"'
_FILTER = rf"\[(\w+)([=~])({_STRING})(,i)?\]"
_STATEMENT = rf"(rel|relation|way)((?:{_FILTER})*)(?:\((?P<within>[^()]+)\))?;"
_QUERY = re.compile(
    r"\[out:json\]\[timeout:\d+\];(?:\((?P<many>.*)\);|(?P<one>.*))out (?P<out>tags bb|geom);"
)


class Overpass:
    def __init__(self, mirror):
        self.elements = []
        mirror.serve(URL, self)

    def way(self, way_id, name, points):
        geometry = [{"lon": lon, "lat": lat} for lon, lat in points]
        tags = {"name": name, "highway": "path"}
        way = {"type": "way", "id": way_id, "tags": tags, "geometry": geometry}
        self.elements.append(way | _bounds(points))

    def route(self, relation_id, name, *lines, children=(), roles=()):
        """`roles` are those of the first lines. A point that is None was clipped away."""
        members = [
            {
                "type": "way",
                "ref": relation_id * 1000 + number,
                "role": roles[number] if number < len(roles) else "",
                "geometry": [p and {"lon": p[0], "lat": p[1]} for p in line],
            }
            for number, line in enumerate(lines)
        ]
        members += [{"type": "relation", "ref": child, "role": ""} for child in children]
        members.append({"type": "node", "ref": 1, "role": "guidepost", "lat": 0, "lon": 0})
        tags = {"name": name, "route": "hiking"}
        relation = {"type": "relation", "id": relation_id, "tags": tags, "members": members}
        self.elements.append(relation | _bounds([p for line in lines for p in line if p]))

    def __call__(self, request):
        if not request.headers.get("User-Agent", "").startswith("Trailtext"):
            return Response(b"Not Acceptable", 406, "text/html")
        query = _QUERY.fullmatch(request.form.get("data", ""))
        body = query and (query["many"] or query["one"])
        if not body or re.sub(_STATEMENT, "", body):
            return Response(b"<html>parse error</html>", 400, "text/html")
        statements = list(re.finditer(_STATEMENT, body))
        found = [e for e in self.elements if any(_selects(s, e) for s in statements)]
        if query["out"] != "geom":
            found = [{k: e[k] for k in e.keys() - {"members", "geometry"}} for e in found]
        return Response.json({"version": 0.6, "elements": found})


def _bounds(points):
    if not points:
        return {}
    lons, lats = zip(*points, strict=True)
    box = {"minlon": min(lons), "minlat": min(lats), "maxlon": max(lons), "maxlat": max(lats)}
    return {"bounds": box}


def _selects(statement, element):
    if not element["type"].startswith(statement[1]):
        return False
    for key, operator, string, any_case in re.findall(_FILTER, statement[2]):
        wanted, value = re.sub(r"\\(.)", r"\1", string[1:-1]), element["tags"].get(key, "")
        flags = re.IGNORECASE if any_case else 0
        if not (value == wanted if operator == "=" else re.search(wanted, value, flags)):
            return False
    within = statement["within"]
    if not within or within.startswith("id:"):
        return not within or str(element["id"]) in within[3:].split(",")
    south, west, north, east = map(float, within.split(","))
    box = element["bounds"]
    return south <= box["minlat"] <= north and west <= box["minlon"] <= east
