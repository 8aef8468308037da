package dev.fenceline.service.codec;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import java.util.HexFormat;

/** The ids that the service chooses are a prefix and hex digits, which take half the room as bytes. Any other is stored as text. */
public final class HexIds {
    private HexIds() {}

    public static void write(Packer out, String prefix, String id) {
        if (isHex(prefix, id)) {
            out.block(HexFormat.of().parseHex(id, prefix.length(), id.length()));
        } else {
            out.count(0);
            out.text(id);
        }
    }

    public static String read(Unpacker in, String prefix) {
        byte[] digits = in.block();
        return digits.length == 0 ? in.text() : prefix + HexFormat.of().formatHex(digits);
    }

    private static boolean isHex(String prefix, String id) {
        int digits = id.length() - prefix.length();
        boolean isHex = id.startsWith(prefix) && digits > 0 && digits % 2 == 0;
        for (int i = prefix.length(); isHex && i < id.length(); i++) {
            char digit = id.charAt(i);
            isHex = (digit >= '0' && digit <= '9') || (digit >= 'a' && digit <= 'f');
        }
        return isHex;
    }
}
