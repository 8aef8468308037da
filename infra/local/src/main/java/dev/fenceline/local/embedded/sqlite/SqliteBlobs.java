package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.port.BlobStore;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Blobs in chunks, because SQLite loads a whole value to return a part of it. */
final class SqliteBlobs implements BlobStore {
    /** Part of the stored format. */
    private static final int CHUNK_BYTES = 32 * 1024;

    private static final String DELETE = "DELETE FROM blob_chunks WHERE name = ?";

    private final Database database;

    SqliteBlobs(Database database) {
        this.database = database;
    }

    @Override
    public void put(String name, byte[] value) {
        database.write(sql -> {
            sql.update(DELETE, name);
            // The last chunk may be empty, so that an empty blob has one.
            for (int from = 0; from <= value.length; from += CHUNK_BYTES) {
                byte[] chunk = Arrays.copyOfRange(value, from, Math.min(from + CHUNK_BYTES, value.length));
                sql.update("INSERT INTO blob_chunks VALUES (?, ?, ?)", name, from / CHUNK_BYTES, chunk);
            }
            return value.length;
        });
    }

    @Override
    public Optional<byte[]> get(String name) {
        return read(name, 0, Integer.MAX_VALUE);
    }

    @Override
    public Optional<byte[]> getPart(String name, int offsetBytes, int lengthBytes) {
        return read(name, offsetBytes, offsetBytes + lengthBytes);
    }

    private Optional<byte[]> read(String name, int fromByte, int toByte) {
        List<byte[]> chunks = database.read(sql -> sql.list(
                "SELECT data FROM blob_chunks WHERE name = ? AND number BETWEEN ? AND ? ORDER BY number",
                row -> row.getBytes(1),
                name,
                fromByte / CHUNK_BYTES,
                (toByte - 1) / CHUNK_BYTES));
        var part = new ByteArrayOutputStream(Math.min(toByte - fromByte, chunks.size() * CHUNK_BYTES));
        int skipBytes = fromByte % CHUNK_BYTES;
        for (byte[] chunk : chunks) {
            part.write(chunk, skipBytes, Math.min(chunk.length - skipBytes, toByte - fromByte - part.size()));
            skipBytes = 0;
        }
        return chunks.isEmpty() ? Optional.empty() : Optional.of(part.toByteArray());
    }

    @Override
    public List<String> list(String prefix) {
        // Names are ASCII, so the upper bound lies past every one with the prefix.
        return database.read(sql -> sql.list(
                "SELECT name FROM blob_chunks WHERE name >= ?1 AND name < ?1 || char(128) AND number = 0 ORDER BY name",
                row -> row.getString(1),
                prefix));
    }

    @Override
    public void delete(String name) {
        database.write(sql -> sql.update(DELETE, name));
    }
}
