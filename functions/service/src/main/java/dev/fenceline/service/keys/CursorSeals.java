package dev.fenceline.service.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts the positions in a customer's cursors, with a secret of the owner's. A page that ends early stops at the last
 * row that it examined, which may be another customer's.
 */
public final class CursorSeals {
    private static final int SECRET_BYTES = 32;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;

    private final RowStore rows;

    public CursorSeals(RowStore rows) {
        this.rows = rows;
    }

    /** Other readers get the position as it is. */
    public String seal(Visibility reader, String position) {
        if (!reader.isRedacted()) {
            return position;
        }
        byte[] nonce = Ids.randomBytes(NONCE_BYTES);
        try {
            byte[] sealed = cipher(Cipher.ENCRYPT_MODE, reader, nonce).doFinal(position.getBytes(UTF_8));
            return Base64.getEncoder()
                    .encodeToString(ByteBuffer.allocate(NONCE_BYTES + sealed.length)
                            .put(nonce)
                            .put(sealed)
                            .array());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Empty unless it was sealed for this reader's consumer. */
    public Optional<String> open(Visibility reader, String sealed) {
        if (!reader.isRedacted()) {
            return Optional.of(sealed);
        }
        try {
            byte[] bytes = Base64.getDecoder().decode(sealed);
            return bytes.length < NONCE_BYTES + TAG_BYTES
                    ? Optional.empty()
                    : Optional.of(new String(
                            cipher(Cipher.DECRYPT_MODE, reader, bytes)
                                    .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES),
                            UTF_8));
        } catch (IllegalArgumentException | AEADBadTagException e) {
            return Optional.empty();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private Cipher cipher(int mode, Visibility reader, byte[] startingWithNonce) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(secretOf(reader.owner()), "AES"),
                new GCMParameterSpec(Byte.SIZE * TAG_BYTES, startingWithNonce, 0, NONCE_BYTES));
        cipher.updateAAD(requireNonNull(reader.consumer()).getBytes(UTF_8));
        return cipher;
    }

    private byte[] secretOf(String owner) {
        var key = new RowKey(Table.KEYS, RowKey.partitionOf("cursors", owner), "secret");
        Row stored = rows.get(key).orElseGet(() -> {
            byte[] value = Binary.encode(out -> out.block(Ids.randomBytes(SECRET_BYTES)));
            // Of two that race, the first stands.
            rows.write(RowWrite.create(new Row(key, 1, value, Row.KEEP)));
            return rows.get(key).orElseThrow();
        });
        return Binary.decode("the secret of cursors", stored.value(), Unpacker::block);
    }
}
