package dev.fenceline.formats.cell;

import java.util.Locale;

/** Whether 03/04 is in April or in March. */
public enum DateOrder {
    DAY_FIRST,
    MONTH_FIRST;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
