"""Prints, for ProjSweep, each system as a code and as three kinds of .prj, with places as PROJ converts them."""
import contextlib
import functools
import json
import re

import numpy
import pyproj
from pyproj.exceptions import CRSError, ProjError

from systems import DATABASE, horizontal, known, sample

TURNED = 'PARAMETER["Scale_Factor",-1.0]'


def text(system, dialect):
    try:
        return system.to_wkt(dialect)
    except CRSError:
        return None


@functools.cache
def to_wgs84(geographic_text, may_guess):
    try:
        return pyproj.Transformer.from_crs(geographic_text, "EPSG:4326", always_xy=True, allow_ballpark=may_guess).transform
    except ProjError:
        return lambda x, y: (x + numpy.inf, y + numpy.inf)


@functools.cache
def namesake(esri_datum):
    """The current system, in degrees from Greenwich, that a .prj with this datum is taken for."""
    row = DATABASE.execute(
        "SELECT g.code FROM geodetic_crs g JOIN alias_name a ON a.table_name = 'geodetic_datum' AND a.code = g.datum_code "
        "WHERE a.alt_name = ? AND g.auth_name = 'EPSG' AND g.type = 'geographic 2D' AND NOT g.deprecated ORDER BY g.code",
        (esri_datum,)).fetchone()
    return row and f"EPSG:{row[0]}"


def places(system, esri, area):
    """By the system's own shift; where it has none, by its namesake's; and failing that with no shift."""
    sign = 1
    if TURNED in esri:  # PROJ cannot take Esri's way of turning both axes.
        system, sign = pyproj.CRS(esri.replace(TURNED, TURNED.replace("-", ""))), -1
    degrees, angles, (x, y) = sample(system, 4, area)
    own = system.geodetic_crs.to_wkt()
    found = numpy.array(to_wgs84(own, False)(*angles))
    other = namesake("".join(re.findall(r'DATUM\["(.*?)"', esri)[:1]))
    for further in (to_wgs84(other, False)(*degrees) if other else found, to_wgs84(own, True)(*angles)):
        found = numpy.where(numpy.isfinite(found), found, further)
    rows = numpy.array([sign * x, sign * y, *found]).T
    return rows[numpy.isfinite(rows).all(axis=1)].tolist()


def case(name):
    system = horizontal(name)
    gdal, esri = text(system, "WKT1_GDAL"), text(system, "WKT1_ESRI")
    forms = {"esri": esri, "gdal": gdal, "bare": gdal and re.sub(r",AUTHORITY\[.*?]", "", gdal)}
    reference = []  # If PROJ can convert neither the system nor its text, it must be refused.
    for form in filter(None, (system, forms["bare"])):
        with contextlib.suppress(ProjError, StopIteration):
            reference = reference or places(pyproj.CRS.from_user_input(form), esri or "", system.area_of_use)
    return {"name": name, "texts": {form: wkt for form, wkt in forms.items() if wkt}, "places": reference}


if __name__ == "__main__":
    for _, name in sorted(known().items()):
        print(json.dumps(case(name)))
