package dev.fenceline.formats.crs;

import dev.fenceline.engine.LonLat;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.geographiclib.Geodesic;

/** Judges every system by the places that infra/proj/sweep.py prints, and fails if one is wrong. */
public final class ProjSweep {
    private static final Pattern CLAIM = Pattern.compile("about (\\d+) m");

    /** @param places each x and y, and then longitude and latitude as PROJ gives them */
    private record Case(String name, Map<String, String> texts, List<List<Double>> places) {}

    private enum Verdict {
        RIGHT,
        REFUSED,
        WRONG
    }

    private final Map<String, Map<Verdict, Integer>> countsByForm = new TreeMap<>();

    private ProjSweep() {}

    public static void main(String[] args) throws IOException {
        var sweep = new ProjSweep();
        Json.MAPPER.readerFor(Case.class).<Case>readValues(System.in).forEachRemaining(each -> {
            sweep.count("code", each, () -> CoordinateSystem.named(each.name));
            each.texts.forEach((form, text) -> sweep.count(form, each, () -> CoordinateSystem.described(text)));
        });
        sweep.countsByForm.forEach((form, counts) -> System.out.println(form + " " + counts));
        boolean passes = !sweep.countsByForm.isEmpty()
                && sweep.countsByForm.values().stream().noneMatch(counts -> counts.containsKey(Verdict.WRONG));
        System.exit(passes ? 0 : 1);
    }

    private void count(String form, Case given, Supplier<CoordinateSystem> reading) {
        Verdict verdict;
        try {
            verdict = judge(form + " " + given.name, reading.get(), given.places);
        } catch (Problem refused) {
            verdict = Verdict.REFUSED;
        }
        countsByForm.computeIfAbsent(form, unused -> new TreeMap<>()).merge(verdict, 1, Integer::sum);
    }

    /** Each place is refused, or is as near to PROJ's as the note says by then. */
    private static Verdict judge(String label, CoordinateSystem system, List<List<Double>> places) {
        if (places.isEmpty()) {
            System.out.println(label + " is accepted, and PROJ has no place to check it by");
            return Verdict.WRONG;
        }
        Verdict verdict = Verdict.REFUSED;
        for (List<Double> place : places) {
            LonLat got;
            try {
                got = system.toLonLat(place.get(0), place.get(1));
            } catch (Problem outside) {
                continue;
            }
            double meters = Geodesic.WGS84.Inverse(got.lat(), got.lon(), place.get(3), place.get(2)).s12;
            String note = system.note().orElseThrow().message();
            Matcher claim = CLAIM.matcher(note);
            if (!claim.find() || !(meters <= Integer.parseInt(claim.group(1)))) {
                System.out.printf("%s is %.1f m off at %s. %s%n", label, meters, place.subList(2, 4), note);
                return Verdict.WRONG;
            }
            verdict = Verdict.RIGHT;
        }
        return verdict;
    }
}
