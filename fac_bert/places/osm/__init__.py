"""Houses and streets from an OpenStreetMap extract, offline."""

from fac_bert.places.osm.cache import open_extract
from fac_bert.places.osm.drawing import Street
from fac_bert.places.osm.street_map import Located, StreetMap

__all__ = ["CREDIT", "Located", "Street", "StreetMap", "open_extract"]

CREDIT = (
    "Streets and houses © OpenStreetMap contributors, under the Open Database License: "
    "openstreetmap.org/copyright."
)
