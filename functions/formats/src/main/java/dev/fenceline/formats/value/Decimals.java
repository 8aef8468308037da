package dev.fenceline.formats.value;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.databind.JsonNode;

/** Reads numbers that may arrive as text, as they do from forms, tables and many devices. */
public final class Decimals {
    private static final int MAX_CHARACTERS = 64;

    private Decimals() {}

    /** A finite number, from a JSON number or string. */
    public static double read(String field, JsonNode value) {
        double number = of(value);
        if (!Double.isFinite(number)) {
            throw new Problem(ValueProblem.INVALID_NUMBER, field, field + " must be a finite number.");
        }
        return number;
    }

    /** NaN unless the value is a JSON number, or a string that holds one. */
    public static double of(JsonNode value) {
        if (value.isNumber()) {
            return value.asDouble();
        }
        return value.isTextual() ? parse(value.asText().strip()) : Double.NaN;
    }

    /** NaN unless the text is a decimal number. Java alone would also take "50d" and "0x1p3". */
    public static double parse(String text) {
        if (text.isEmpty() || text.length() > MAX_CHARACTERS) {
            return Double.NaN;
        }
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if ((c < '0' || c > '9') && ".-+eE".indexOf(c) < 0) {
                return Double.NaN;
            }
        }
        try {
            return NumberInput.parseDouble(text, true);
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }
}
