"""KML placemarks, Google Earth's tracks included."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from shapely.geometry.base import BaseGeometry

from trailtext.errors import BadInput
from trailtext.types import Json
from trailtext_workers.routefiles.feature import (
    Feature,
    gathered,
    limit_shapes,
    line,
    point,
    polygon,
)

_SHAPES = ("point", "linestring", "linearring", "track", "polygon")


def read(root: Element) -> list[Feature]:
    limit_shapes(sum(element.tag in _SHAPES for element in root.iter()))
    features = []
    for placemark in root.iter("placemark"):
        shapes = list(_shapes(placemark))
        # A point beside a line or an area only says where its label goes.
        drawn = [shape for shape in shapes if shape.geom_type != "Point"] or shapes
        features += gathered(placemark.findtext("name"), drawn, _properties(placemark))
    if not features and root.find(".//networklink") is not None:
        raise BadInput("The KML only links to data elsewhere. Export the data itself.")
    return features


def _shapes(parent: Element) -> Iterator[BaseGeometry]:
    for child in parent:
        match child.tag:
            case "point":
                yield from map(point, _pairs(child)[:1])
            case "linestring" | "linearring":
                yield line(_pairs(child))
            case "track":
                # A moment with no fix has an empty coordinate.
                fixes = ((c.text or "").replace(",", " ").split() for c in child.findall("coord"))
                yield line([fix for fix in fixes if fix])
            case "polygon":
                rings = child.findall("outerboundaryis/*") + child.findall("innerboundaryis/*")
                yield polygon(_pairs(ring) for ring in rings)
            case "multigeometry" | "multitrack":
                yield from _shapes(child)


def _pairs(element: Element) -> list[list[str]]:
    text = " ".join((element.findtext("coordinates") or "").split())
    return [triple.split(",") for triple in re.sub(" ?, ?", ",", text).split()]


def _properties(placemark: Element) -> Json:
    data = {d.get("name", ""): d.findtext("value") for d in placemark.findall("extendeddata/data")}
    return data | {
        d.get("name", ""): d.text for d in placemark.findall("extendeddata/*/simpledata")
    }
