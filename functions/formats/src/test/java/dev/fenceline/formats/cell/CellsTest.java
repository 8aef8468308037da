package dev.fenceline.formats.cell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.value.Decimals;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.NumericChars;
import net.jqwik.api.constraints.StringLength;

class CellsTest {
    @Property(tries = 5_000, seed = "63")
    void aNumberIsReadToTheSameBitAsByAFullParser(
            @ForAll @NumericChars @Chars({'.', ',', '-', 'e'}) @StringLength(max = 4) String start,
            @ForAll @NumericChars @StringLength(max = 16) String end) {
        assertThat(Double.doubleToLongBits(Cells.number(start + end)))
                .isEqualTo(Double.doubleToLongBits(Decimals.parse((start + end).replace(',', '.'))));
    }
}
