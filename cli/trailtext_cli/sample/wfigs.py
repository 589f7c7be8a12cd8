"""Made-up fires in the schema of NIFC's WFIGS layers."""

import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass

from trailtext_cli.sample.arcgis import Feature, feature

_ROOT = "https://services3.arcgis.com/T4QMspbfLg3qTGWY/arcgis/rest/services"
PERIMETERS_URL = f"{_ROOT}/WFIGS_Interagency_Perimeters_Current/FeatureServer/0"
INCIDENTS_URL = f"{_ROOT}/WFIGS_Incident_Locations_Current/FeatureServer/0"

Ring = Sequence[Sequence[float]]


@dataclass(frozen=True)
class Fire:
    """An incident. Its name fixes its IRWIN ID, which joins its point to its perimeter."""

    name: str
    lon: float
    lat: float
    acres: float | None = None
    contained: float | None = None
    category: str = "WF"
    state: str = "WA"
    started_h_ago: float = 72
    updated_h_ago: float = 2

    def incident(self) -> Feature:
        return feature("Point", [self.lon, self.lat], self._attributes())

    def perimeter(self, rings: Sequence[Ring], mapped_acres: float | None) -> Feature:
        """All rings go in one Polygon, spot fires too, as they do in the live feed."""
        attributes = self._attributes()
        planned = self.category == "RX"
        shape = {
            "IncidentName": self.name,
            "IRWINID": attributes["IrwinID"],
            "FeatureCategory": "Prescribed Fire" if planned else "Wildfire Daily Fire Perimeter",
            "MapMethod": "IR Image Interpretation",
            "GISAcres": mapped_acres,
            "Acres_AutoCalc": mapped_acres,
            "CreateDate": _epoch_ms(self.started_h_ago),
            "PolygonDateTime": _epoch_ms(self.updated_h_ago),
            "DateCurrent": _epoch_ms(self.updated_h_ago),
        }
        properties = {f"poly_{name}": value for name, value in shape.items()}
        properties |= {f"attr_{name}": value for name, value in attributes.items()}
        return feature("Polygon", rings, properties)

    def _attributes(self) -> dict[str, object]:
        irwin = uuid.uuid5(uuid.NAMESPACE_OID, self.name)
        return {
            "IrwinID": f"{{{irwin}}}".upper(),
            "UniqueFireIdentifier": f"{time.gmtime().tm_year}-{self.state}XXX-{irwin.time_low}",
            "IncidentName": self.name,
            "IncidentShortDescription": None,
            "IncidentTypeCategory": self.category,
            "IncidentSize": self.acres,
            "PercentContained": self.contained,
            "FireBehaviorGeneral": None,
            "FireCause": None,
            "FireDiscoveryDateTime": _epoch_ms(self.started_h_ago),
            "CreatedOnDateTime_dt": _epoch_ms(self.started_h_ago),
            "ModifiedOnDateTime_dt": _epoch_ms(self.updated_h_ago),
            "ContainmentDateTime": None,
            "ControlDateTime": None,
            "FireOutDateTime": None,
            "InitialLatitude": self.lat,
            "InitialLongitude": self.lon,
            "IsCpxChild": 0,
            "CpxID": None,
            "CpxName": None,
            "POOState": f"US-{self.state}",
            "POOCounty": None,
        }


def _epoch_ms(hours_ago: float) -> int:
    return int(time.time() - hours_ago * 3600) * 1000
