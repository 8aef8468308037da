package dev.fenceline.formats.file;

import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Chooses among the layers of a GeoPackage, the sheets of a workbook or the files of an archive. */
public final class Layers {
    private static final int SHOWN_NAMES = 30;

    private Layers() {}

    /**
     * The layers that the user named, or else the only one that can be meant. One list of names may serve two files, so
     * it need not fit a file that offers no choice.
     *
     * @param all not empty
     * @param likely whether a layer looks like what is being read
     */
    public static <L> List<L> choose(List<L> all, Function<L, String> name, Predicate<L> likely, List<String> wanted) {
        if (all.size() == 1) {
            return all;
        }
        if (!wanted.isEmpty()) {
            List<L> named = all.stream()
                    .filter(layer -> wanted.stream().anyMatch(name.apply(layer)::equalsIgnoreCase))
                    .toList();
            if (named.isEmpty()) {
                throw FileProblem.LAYER_UNKNOWN.refusal(
                        "layer",
                        "There is no layer or sheet " + listed(wanted) + ". The file has "
                                + listed(all.stream().map(name).toList()) + ".");
            }
            return named;
        }
        List<L> candidates = all.stream().filter(likely).toList();
        if (candidates.size() != 1) {
            throw FileProblem.LAYER_NEEDED.refusal(
                    "layer",
                    "The file has several layers or sheets: "
                            + listed(all.stream().map(name).toList()) + ". Choose with --layer.");
        }
        return candidates;
    }

    public static List<Layer> choose(List<Layer> all, List<String> wanted) {
        return choose(all, Layer::name, Layer::likely, wanted);
    }

    /**
     * The layers of these members. Those named after their file get its whole path, if names would clash. A member is
     * opened again to be read, so that thousands are never held at once.
     */
    public static List<Layer> inMembers(List<Archive.Member> members, InputFile.Reading<List<Layer>> layersOf)
            throws IOException {
        boolean stemsDiffer = members.stream()
                        .map(member -> InputFile.stemOf(member.name()))
                        .distinct()
                        .count()
                == members.size();
        List<Layer> all = new ArrayList<>();
        for (Archive.Member member : members) {
            List<Layer> layers = InputFile.readMember(member, layersOf);
            for (int i = 0; i < layers.size(); i++) {
                int index = i;
                String name = layers.get(i).name();
                all.add(new Layer(
                        !stemsDiffer && name.equals(InputFile.stemOf(member.name())) ? member.name() : name,
                        layers.get(i).likely(),
                        () -> InputFile.readMember(member, file -> {
                            layersOf.from(file).get(index).content().read();
                            return index;
                        })));
            }
            if (all.size() > FileLimits.LAYERS) {
                throw FileProblem.FILE_TOO_LARGE.refusal("The archive has more than " + FileLimits.LAYERS + " layers.");
            }
        }
        return all;
    }

    public static String listed(List<String> names) {
        return names.stream()
                .limit(SHOWN_NAMES)
                .map(name -> "'" + Problem.excerpt(name) + "'")
                .collect(Collectors.joining(", ", "", names.size() > SHOWN_NAMES ? ", ..." : ""));
    }
}
