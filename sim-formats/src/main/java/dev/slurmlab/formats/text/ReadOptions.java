package dev.slurmlab.formats.text;

import dev.slurmlab.api.Warnings;
import java.time.ZoneId;
import java.util.List;

/**
 * How to read a workload or a history.
 *
 * @param zone the zone of times that are written without one
 * @param fields the columns of an export that has no header; empty to find them in the file
 * @param strict whether a row that would be dropped or guessed at is an error
 * @param skipBadRows whether to go on without a job whose row cannot be read
 */
public record ReadOptions(
        ZoneId zone, List<String> fields, boolean strict, boolean skipBadRows, InputFiles files, Warnings warnings) {
    public ReadOptions {
        fields = List.copyOf(fields);
    }

    public static ReadOptions of(ZoneId zone, Warnings warnings) {
        return new ReadOptions(zone, List.of(), false, false, new InputFiles(), warnings);
    }

    public ReadOptions withFields(List<String> value) {
        return new ReadOptions(zone, value, strict, skipBadRows, files, warnings);
    }

    public ReadOptions withStrict(boolean value) {
        return new ReadOptions(zone, fields, value, skipBadRows, files, warnings);
    }

    public ReadOptions withZone(ZoneId value) {
        return new ReadOptions(value, fields, strict, skipBadRows, files, warnings);
    }

    public ReadOptions withWarnings(Warnings value) {
        return new ReadOptions(zone, fields, strict, skipBadRows, files, value);
    }

    public ReadOptions withFiles(InputFiles value) {
        return new ReadOptions(zone, fields, strict, skipBadRows, value, warnings);
    }

    public ReadOptions withSkipBadRows(boolean value) {
        return new ReadOptions(zone, fields, strict, value, files, warnings);
    }
}
