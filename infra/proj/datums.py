"""Prints datums.jsonl, which tells the readers how each datum is shifted to WGS84. See README.md."""
import collections
import functools
import json
import math
import re
import sys

import numpy
import pyproj
from pyproj.transformer import TransformerGroup

from systems import DATABASE, EARTH, horizontal, in_own_terms, known, lattice, sample, shipped

WORLD = [-180, -90, 180, 90]
LEAST_METERS = 2  # WGS84 itself is defined no better.
MOST_UNSHIFTED_METERS = 5
MOST_METERS = 50
ARCSECOND = math.radians(1 / 3600)


def geocentric(ellipsoid, lons, lats):
    lons, lats = numpy.radians(lons), numpy.radians(lats)
    radius = ellipsoid.a / numpy.sqrt(1 - ellipsoid.es * numpy.sin(lats) ** 2)
    return numpy.stack([radius * numpy.cos(lats) * numpy.cos(lons), radius * numpy.cos(lats) * numpy.sin(lons),
                        radius * (1 - ellipsoid.es) * numpy.sin(lats)], axis=1)


def helmert(ellipsoid, before, after):
    """The seven parameters that best lead from these places to those, and by how many metres they miss at most."""
    start = geocentric(ellipsoid, *before)
    x, y, z = start.T
    zero, one = 0 * x, 0 * x + 1
    effects = numpy.array([[one, zero, zero], [zero, one, zero], [zero, zero, one],
                           ARCSECOND * numpy.array([zero, -z, y]), ARCSECOND * numpy.array([z, zero, -x]),
                           ARCSECOND * numpy.array([-y, x, zero]), 1e-6 * numpy.array([x, y, z])])
    lons, lats = numpy.radians(after)
    # Heights are not known, so only what moves east and north counts.
    level = numpy.array([[-numpy.sin(lons), numpy.cos(lons), zero],
                         [-numpy.sin(lats) * numpy.cos(lons), -numpy.sin(lats) * numpy.sin(lons), numpy.cos(lats)]])
    matrix = numpy.einsum("dan,pan->dnp", level, effects).reshape(-1, 7)
    moves = numpy.einsum("dan,na->dn", level, geocentric(EARTH, *after) - start).ravel()
    parameters = numpy.linalg.lstsq(matrix, moves, rcond=1e-6)[0].round(3)
    return parameters.tolist(), numpy.hypot(*(matrix @ parameters - moves).reshape(2, -1)).max()


def is_within(box, lons, lats):
    west, south, east, north = box
    return ((lons - west) % 360 <= (east - west if east >= west else east - west + 360)) & (lats >= south) & (lats <= north)


@functools.cache
def choosing(geographic):
    return pyproj.Transformer.from_crs(geographic, "EPSG:4326", always_xy=True)


def shifts(geographic):
    """The most exact first, but those for the sea last, since their boxes take in the coast."""
    try:
        ways = TransformerGroup(geographic, "EPSG:4326", always_xy=True).transformers
    except pyproj.exceptions.ProjError as failure:
        print(f"PROJ lists no shift for {geographic.name}: {failure}", file=sys.stderr)
        ways = []
    found, farthest = [], 0
    ways = [way for way in ways if "allpark" not in way.description and way.area_of_use]
    for way in sorted(ways, key=lambda way: ("- offshore" in way.area_of_use.name, way.accuracy)):
        before = numpy.array(lattice(way.area_of_use, 40))
        after = numpy.array(way.transform(*in_own_terms(geographic, *before)))
        covered = numpy.isfinite(after[0])
        if not covered.any():
            continue
        before, after = before[:, covered], after[:, covered]
        farthest = max(farthest, EARTH.inv(*before, *after)[2].max())
        parameters, miss = helmert(geographic.get_geod(), before, after)
        # Where boxes overlap, PROJ may choose another shift. Either could be the right one.
        mine = numpy.ones(before.shape[1], bool)
        for earlier in found:
            mine &= ~is_within(earlier["box"], *before)
        chosen = numpy.array(choosing(geographic).transform(*in_own_terms(geographic, *before[:, mine])))
        doubt = numpy.nan_to_num(EARTH.inv(*chosen, *after[:, mine])[2]).max(initial=0)
        meters = max(LEAST_METERS, math.ceil(max(way.accuracy, 1.1 * doubt) + miss - 0.05))
        if way.accuracy >= 0 and meters <= MOST_METERS and mine.any():
            found.append({"box": list(way.area_of_use.bounds), "meters": meters, "parameters": parameters})
    ellipsoid = geographic.get_geod()
    if abs(ellipsoid.a - EARTH.a) + abs(ellipsoid.b - EARTH.b) < 1 and farthest <= MOST_UNSHIFTED_METERS:
        return [{"box": WORLD, "meters": max(LEAST_METERS, math.ceil(farthest)), "parameters": []}]
    return found


def is_shipped_right(system, parameters):
    """Proj4J's list is older, and lacks later corrections and the units of angles."""
    try:
        (lons, lats), _, coordinates = sample(system, 3, system.area_of_use)
        theirs = pyproj.CRS(re.sub(r"\+(towgs84|nadgrids|vunits|geoidgrids)=\S+", "", parameters))
        angles = pyproj.Transformer.from_crs(theirs, theirs.geodetic_crs, always_xy=True).transform(*coordinates)
    except (pyproj.exceptions.ProjError, StopIteration):
        return False
    mine, other = system.get_geod(), theirs.get_geod()
    return (EARTH.inv(*in_own_terms(theirs.geodetic_crs, lons, lats), *angles)[2].max() < 0.3
            and (abs(mine.a - other.a) + abs(mine.b - other.b) < 1 or "+nadgrids=@null" in parameters))


def names(table, authority, code):
    rows = DATABASE.execute(
        f"SELECT name FROM {table} WHERE auth_name = ?1 AND code = ?2 UNION SELECT alt_name FROM alias_name "
        "WHERE table_name = ?3 AND auth_name = ?1 AND code = ?2 AND source = 'ESRI'", (authority, code, table))
    return {re.sub(r"^(gcs|d)_|[^a-z0-9+]", "", name.lower()) for name, in rows}


def main():
    members = collections.defaultdict(list)
    for authority, code, *datum in DATABASE.execute(
            "SELECT auth_name, code, datum_auth_name, datum_code FROM geodetic_crs WHERE auth_name IN ('EPSG', 'ESRI') "
            "AND type LIKE 'geographic%' ORDER BY deprecated, type, auth_name, CAST(code AS INTEGER) NOT BETWEEN 4000 AND 4999, code"):
        # Esri gives shifts to systems, and not to all of one datum.
        members[(*datum, code if authority == "ESRI" else None)].append((authority, str(code)))
    codes, all_known = collections.defaultdict(list), known()
    for code, parameters in sorted(shipped().items()):
        system = horizontal(all_known[code]) if code in all_known else None
        if system and is_shipped_right(system, parameters):
            codes[system.geodetic_crs.to_authority(min_confidence=100)].append(code)
    taken = set()
    for datum, systems in members.items():
        own = names("geodetic_datum", *datum[:2]).union(*(names("geodetic_crs", *system) for system in systems)) - taken
        taken |= own
        geographic = pyproj.CRS.from_authority(*systems[0])
        on_earth = abs(geographic.get_geod().a - EARTH.a) < 10_000
        if geographic.datum.name.startswith("Not specified"):
            own = set()  # Its names are those of an ellipsoid, which any datum may have.
        if on_earth:
            print(json.dumps({"names": sorted(own), "codes": sorted(code for system in systems for code in codes[system]),
                              "shifts": shifts(geographic)}, separators=(",", ":")))


main()
