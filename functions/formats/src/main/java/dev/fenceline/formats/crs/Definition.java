package dev.fenceline.formats.crs;

import java.util.List;

/**
 * A coordinate system as a code or a file describes it.
 *
 * @param parameters PROJ's, of which any shift is not used
 * @param shifts best first; none if the datum has no known one
 */
record Definition(String name, String parameters, List<DatumShift> shifts) {}
