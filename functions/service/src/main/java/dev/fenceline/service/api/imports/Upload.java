package dev.fenceline.service.api.imports;

import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.Source;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A file that is sent in pieces, because it is too large for one request. */
final class Upload {
    static final int MAX_PIECES = 100;
    static final int MAX_MEGABYTES = 200;

    /** A piece's name has its size, so that a listing tells where each starts. */
    private static final Pattern PIECE_NAME = Pattern.compile("piece-(\\d+)-(\\d+)");

    record Piece(int number, int sizeBytes) {
        String name() {
            return "piece-" + number + "-" + sizeBytes;
        }
    }

    private final Scratch.Folder folder;

    Upload(Scratch.Folder folder) {
        this.folder = folder;
    }

    void put(int number, byte[] bytes) {
        var piece = new Piece(number, bytes.length);
        List<Piece> stored = pieces(folder.open());
        requireWithinLimit(Stream.concat(stored.stream().filter(other -> other.number != number), Stream.of(piece)));
        stored.stream().filter(other -> other.number == number).forEach(other -> folder.delete(other.name()));
        folder.put(piece.name(), bytes);
    }

    void delete() {
        folder.deleteAll();
    }

    /** @param count how many pieces the client says that it sent */
    Source asFile(String name, int count) {
        List<Piece> pieces = pieces(folder.names());
        List<Integer> numbers = pieces.stream().map(Piece::number).toList();
        if (!numbers.equals(IntStream.range(0, count).boxed().toList())) {
            throw ImportProblem.UPLOAD_INCOMPLETE.refusal(
                    "pieces",
                    "The upload needs the pieces 0 to " + (count - 1) + " once each, and has " + numbers + ".");
        }
        requireWithinLimit(pieces.stream());
        return new UploadedFile(name, pieces, piece -> folder.get(piece.name()));
    }

    private static List<Piece> pieces(List<String> names) {
        return names.stream()
                .map(PIECE_NAME::matcher)
                .filter(Matcher::matches)
                .map(name -> new Piece(Integer.parseInt(name.group(1)), Integer.parseInt(name.group(2))))
                .sorted(Comparator.comparingInt(Piece::number))
                .toList();
    }

    private static void requireWithinLimit(Stream<Piece> pieces) {
        if (pieces.mapToLong(Piece::sizeBytes).sum() > FileLimits.bytes(MAX_MEGABYTES)) {
            throw ImportProblem.UPLOAD_TOO_LARGE.refusal(
                    null,
                    "The upload is larger than the limit of " + MAX_MEGABYTES + " MB. Use 'fenceline fences import'.");
        }
    }
}
