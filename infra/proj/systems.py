"""What both scripts here need: the systems that Proj4J ships, and what PROJ knows of each."""
import pathlib
import re
import sqlite3
import warnings
import zipfile

import numpy
import pyproj

warnings.simplefilter("ignore")  # PROJ names each grid that is not installed.
DATABASE = sqlite3.connect(f"file:{pyproj.datadir.get_data_dir()}/proj.db?mode=ro", uri=True)
EARTH = pyproj.Geod(ellps="WGS84")


def shipped():
    """Proj4J's parameters by code, from the jar that the build has fetched."""
    pom = (pathlib.Path(__file__).parents[2] / "functions/formats/pom.xml").read_text()
    version = re.search(r"proj4j-epsg</artifactId>\s*<version>(.*?)<", pom)[1]
    jar = pathlib.Path.home() / f".m2/repository/org/locationtech/proj4j/proj4j-epsg/{version}/proj4j-epsg-{version}.jar"
    with zipfile.ZipFile(jar) as archive:
        text = "".join(archive.read(f"proj4/nad/{name}").decode("latin-1") for name in ("esri", "epsg"))
    return {int(code): parameters for code, parameters in re.findall(r"(?m)^<(\d+)> (.*?) *<>", text)}


def known():
    """PROJ's name for each code. Esri's are used where EPSG has none."""
    rows = DATABASE.execute(
        "SELECT auth_name, code FROM crs_view WHERE auth_name IN ('EPSG', 'ESRI') "
        "AND type IN ('geographic 2D', 'geographic 3D', 'projected', 'compound') ORDER BY auth_name DESC")
    return {int(code): f"{authority}:{code}" for authority, code in rows if str(code).isdigit()}


def horizontal(name):
    system = pyproj.CRS(name)
    return system.sub_crs_list[0] if system.is_compound else system


def lattice(area, count):
    """Longitudes and latitudes at the middles of count by count cells."""
    steps = (numpy.arange(count) + 0.5) / count
    width = area.east - area.west + (360 if area.east < area.west else 0)
    lons, lats = numpy.meshgrid(area.west + width * steps, area.south + (area.north - area.south) * steps)
    return (lons.ravel() + 180) % 360 - 180, lats.ravel()


def in_own_terms(geographic, lons, lats):
    """From degrees east of Greenwich to the system's own unit and meridian."""
    meridian = geographic.prime_meridian
    unit = geographic.axis_info[0].unit_conversion_factor
    lons = (lons - numpy.degrees(meridian.longitude * meridian.unit_conversion_factor) + 180) % 360 - 180
    return numpy.radians(lons) / unit, numpy.radians(lats) / unit


def sample(system, count, area):
    """Places across an area: in degrees, in the terms of its geographic system, and in its own."""
    # Some that are no longer in use have no area.
    area = next(each for each in (area, system.geodetic_crs.area_of_use) if each and each.south >= -90)
    degrees = lattice(area, count)
    angles = in_own_terms(system.geodetic_crs, *degrees)
    return degrees, angles, pyproj.Transformer.from_crs(system.geodetic_crs, system, always_xy=True).transform(*angles)
