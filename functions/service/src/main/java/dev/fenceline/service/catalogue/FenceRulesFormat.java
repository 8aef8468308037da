package dev.fenceline.service.catalogue;

import dev.fenceline.engine.FenceHistory;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.OnExpiry;
import dev.fenceline.engine.Schedule;
import dev.fenceline.engine.TriggerOn;
import dev.fenceline.engine.WeeklyHours;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The stored forms of a fence's rules and of their history. One instance reads one segment. */
final class FenceRulesFormat {
    private static final List<DayOfWeek> DAYS = List.of(DayOfWeek.values());

    /** Weekly hours keep a calendar in memory, so equal ones share one. */
    private final Map<WeeklyHours, WeeklyHours> hoursRead = new HashMap<>();

    static void writeRules(Packer out, FenceRules rules) {
        out.text(rules.triggerOn().name());
        out.number(rules.enterMarginMeters());
        out.number(rules.exitMarginMeters());
        out.count(rules.debounceMillis());
        out.count(rules.dwellMillis());
        out.flag(rules.detectCross());
        out.text(rules.onExpiry().name());
        out.optional(rules.assets(), Packer::texts);
        out.optional(rules.assetTags(), Packer::texts);
        writeSchedule(out, rules.schedule());
        out.number(rules.speedLimitKph());
        out.flag(rules.expectVisit());
        out.count(rules.approachMillis());
    }

    FenceRules readRules(Unpacker in) {
        return new FenceRules(
                TriggerOn.valueOf(in.text()),
                in.number(),
                in.number(),
                in.count(),
                in.count(),
                in.flag(),
                OnExpiry.valueOf(in.text()),
                in.optional(Unpacker::texts),
                in.optional(Unpacker::texts),
                readSchedule(in),
                in.number(),
                in.flag(),
                in.version() == 2 ? 0 : in.count());
    }

    static void writeHistory(Packer out, FenceHistory history) {
        out.count(history.scheduleSetAtMillis());
        writeEdit(out, history.everyone());
        writeEdits(out, history.assets());
        writeEdits(out, history.tags());
    }

    static FenceHistory readHistory(Unpacker in) {
        return new FenceHistory(in.count(), readEdit(in), readEdits(in), readEdits(in));
    }

    private static void writeSchedule(Packer out, Schedule schedule) {
        out.flag(schedule.isAlways());
        if (!schedule.isAlways()) {
            out.signed(schedule.fromMillis());
            out.signed(schedule.untilMillis());
            out.optional(schedule.hours(), FenceRulesFormat::writeHours);
        }
    }

    private Schedule readSchedule(Unpacker in) {
        return in.flag() ? Schedule.ALWAYS : new Schedule(in.signed(), in.signed(), in.optional(this::readHours));
    }

    private static void writeHours(Packer out, WeeklyHours hours) {
        out.text(hours.zone().getId());
        out.list(hours.windows(), (to, window) -> {
            to.list(new TreeSet<>(window.days()), Packer::choice);
            to.count(window.from().toSecondOfDay());
            to.count(window.to().toSecondOfDay());
        });
    }

    private WeeklyHours readHours(Unpacker in) {
        var hours = new WeeklyHours(ZoneId.of(in.text()), in.list(FenceRulesFormat::readWindow));
        return hoursRead.computeIfAbsent(hours, first -> first);
    }

    private static WeeklyHours.Window readWindow(Unpacker in) {
        return new WeeklyHours.Window(
                Set.copyOf(in.list(each -> each.choice(DAYS))),
                LocalTime.ofSecondOfDay(in.count()),
                LocalTime.ofSecondOfDay(in.count()));
    }

    private static void writeEdits(Packer out, Map<String, FenceHistory.Edit> edits) {
        out.list(new TreeMap<>(edits).entrySet(), (to, named) -> {
            to.text(named.getKey());
            writeEdit(to, named.getValue());
        });
    }

    private static Map<String, FenceHistory.Edit> readEdits(Unpacker in) {
        return in.list(each -> Map.entry(each.text(), readEdit(each))).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static void writeEdit(Packer out, FenceHistory.Edit edit) {
        out.count(edit.version());
        out.count(edit.atMillis());
    }

    private static FenceHistory.Edit readEdit(Unpacker in) {
        long version = in.count();
        long atMillis = in.count();
        return version == 0 && atMillis == 0 ? FenceHistory.Edit.NONE : new FenceHistory.Edit(version, atMillis);
    }
}
