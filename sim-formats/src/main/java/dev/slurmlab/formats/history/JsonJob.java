package dev.slurmlab.formats.history;

import static dev.slurmlab.formats.internal.rows.JsonInput.find;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.formats.internal.rows.Numbers;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One job of {@code sacct --json}, of any release from 21.08 on, as the cells that sacct would print. */
final class JsonJob {
    // These are copied as they are; the others follow.
    private static final List<String> PLAIN = List.of(
            "JobIDRaw=job_id",
            "JobName=name",
            "User=user",
            "Group=group",
            "Account=account",
            "Cluster=cluster",
            "Partition=partition",
            "QOS=qos",
            "Submit=time.submission",
            "Eligible=time.eligible",
            "End=time.end",
            "ElapsedRaw=time.elapsed",
            "Reason=state.reason",
            "Priority=priority",
            "ReqCPUS=required.CPUs",
            "NodeList=nodes",
            "Constraints=constraints",
            "Licenses=licenses",
            "Restarts=restart_cnt",
            "WCKey=wckey.wckey",
            "WorkDir=working_directory",
            "SubmitLine=submit_line");
    private static final List<String> PATHS =
            PLAIN.stream().map(item -> item.substring(item.indexOf('=') + 1)).toList();

    static final List<String> COLUMNS = Stream.concat(
                    PLAIN.stream().map(item -> item.substring(0, item.indexOf('='))),
                    Stream.of(
                            "JobID",
                            "Start",
                            "TimelimitRaw",
                            "State",
                            "ExitCode",
                            "Suspended",
                            "Reservation",
                            "Flags",
                            "ReqMem",
                            "ReqTRES",
                            "AllocTRES"))
            .toList();

    /** The members of a job that are read. */
    static final Set<String> MEMBERS = Stream.concat(
                    PATHS.stream().map(path -> path.split("\\.", 2)[0]),
                    Stream.of("array", "het", "exit_code", "reservation", "flags", "tres"))
            .collect(Collectors.toUnmodifiableSet());

    private static final Map<String, String> FLAGS = Map.of(
            "STARTED_ON_SUBMIT", "SchedSubmit",
            "STARTED_ON_SCHEDULE", "SchedMain",
            "STARTED_ON_BACKFILL", "SchedBackfill",
            "START_RECEIVED", "StartReceived");

    /** NO_VAL and INFINITE in 32 and 64 bits, which some releases print as they are, or with a sign. */
    private static final Set<String> UNSET = Set.of("4294967294", "18446744073709551614", "-2");

    private static final Set<String> INFINITE = Set.of("4294967295", "18446744073709551615", "-1");

    /** The flags of a state that sacct shows in its place. The record of such a run has the base state PENDING. */
    private static final List<String> STATE_FLAGS = List.of("RESIZING", "REQUEUED", "REVOKED");

    private final JsonObject job;

    JsonJob(JsonObject job) {
        this.job = job;
    }

    List<String> cells() {
        List<String> cells = new ArrayList<>(COLUMNS.size());
        PATHS.forEach(path -> cells.add(text(path)));
        cells.add(displayId());
        cells.add(start());
        cells.add(isInfinite(find(job, "time.limit")) ? "UNLIMITED" : text("time.limit"));
        cells.add(state());
        cells.add(Math.max(0, number("exit_code.return_code")) + ":" + signal());
        cells.add(Durations.format(Math.max(0, number("time.suspended"))));
        cells.add(reservation());
        cells.add(items(find(job, "flags"))
                .map(flag -> FLAGS.getOrDefault(text(flag), ""))
                .filter(flag -> !flag.isEmpty())
                .collect(Collectors.joining(",")));
        cells.add(memory());
        cells.add(tres("tres.requested"));
        cells.add(tres("tres.allocated"));
        return cells;
    }

    /** 21.08 prints the eligible time as the start. That of a finished run follows from its end. */
    private String start() {
        boolean old = !find(job, "required.memory").isJsonNull()
                && find(job, "required.memory_per_cpu").isJsonNull();
        long start = number("time.end") - number("time.elapsed") - Math.max(0, number("time.suspended"));
        boolean misprinted = old && number("time.elapsed") >= 0 && number("time.start") == number("time.eligible");
        return misprinted && start > Math.max(0, number("time.start")) ? Long.toString(start) : text("time.start");
    }

    /** From 23.11 a state is a list, of the base state and its flags. */
    private String state() {
        List<String> names =
                items(find(job, "state.current")).map(JsonJob::text).toList();
        return Stream.concat(
                        STATE_FLAGS.stream().filter(names::contains),
                        names.stream().filter(name -> JobState.parse(name).isPresent()))
                .findFirst()
                .orElseGet(() -> text("state.current"));
    }

    /** Before 23.02 the name is printed as a number without meaning. */
    private String reservation() {
        JsonElement name = find(job, "reservation.name");
        boolean garbled = name.isJsonPrimitive() && name.getAsJsonPrimitive().isNumber();
        return number("reservation.id") <= 0 ? "" : text(garbled ? "reservation.id" : "reservation.name");
    }

    private String throttle() {
        long most = number("array.limits.max.running.tasks");
        return most > 0 && !text("array.task").contains("%") ? "%" + most : "";
    }

    private String displayId() {
        if (number("array.job_id") > 0 && number("array.task_id") >= 0) {
            return text("array.job_id") + "_" + text("array.task_id");
        } else if (number("array.job_id") > 0 && !text("array.task").isEmpty()) {
            return text("array.job_id") + "_[" + indices(text("array.task")) + throttle() + "]";
        }
        return number("het.job_id") > 0
                ? text("het.job_id") + "+" + Math.max(0, number("het.job_offset"))
                : text("job_id");
    }

    /** The accounting database keeps unstarted tasks as a hexadecimal mask. */
    private static String indices(String tasks) {
        if (!tasks.startsWith("0x")) {
            return tasks;
        }
        BitSet bits = new BitSet();
        for (int bit = 0; bit < 4 * (tasks.length() - 2); bit++) {
            int digit = Math.max(0, Character.digit(tasks.charAt(tasks.length() - 1 - bit / 4), 16));
            bits.set(bit, (digit >> (bit % 4) & 1) == 1);
        }
        StringJoiner ranges = new StringJoiner(",");
        for (int first = bits.nextSetBit(0); first >= 0; first = bits.nextSetBit(bits.nextClearBit(first))) {
            int last = bits.nextClearBit(first) - 1;
            ranges.add(first == last ? Integer.toString(first) : first + "-" + last);
        }
        return ranges.toString();
    }

    private long signal() {
        return Math.max(0, Math.max(number("exit_code.signal.id"), number("exit_code.signal.signal_id")));
    }

    private String memory() {
        if (number("required.memory_per_cpu") > 0) {
            return text("required.memory_per_cpu") + "Mc";
        }
        return number("required.memory_per_node") > 0 ? text("required.memory_per_node") + "Mn" : "";
    }

    private String tres(String path) {
        return items(find(job, path))
                .filter(item -> Numbers.digits(text(find(item, "count"))) >= 0)
                .map(JsonJob::tresItem)
                .sorted()
                .collect(Collectors.joining(","));
    }

    private static String tresItem(JsonElement item) {
        String type = text(find(item, "type"));
        String name = text(find(item, "name"));
        long count = Numbers.digits(text(find(item, "count")));
        return type + (name.isEmpty() ? "" : "/" + name) + "="
                + (type.equals(Tres.MEM) ? Tres.formatMegabytes(count) : Long.toString(count));
    }

    private long number(String path) {
        return Numbers.digits(text(path));
    }

    private String text(String path) {
        return text(find(job, path));
    }

    /** From 23.02 a number may be {set, infinite, number}. One that is unset or infinite gives nothing. */
    static String text(JsonElement value) {
        if (value.isJsonArray()) {
            return items(value).findFirst().map(JsonJob::text).orElse("");
        } else if (value.isJsonObject()) {
            return text(find(value, "set")).equals("true") && !isInfinite(value) ? text(find(value, "number")) : "";
        } else if (value.isJsonNull() || !value.getAsJsonPrimitive().isNumber()) {
            return value.isJsonNull() ? "" : value.getAsString();
        }
        String number = Numbers.withoutPointZero(value.getAsString());
        return UNSET.contains(number) || INFINITE.contains(number) ? "" : number;
    }

    static boolean isInfinite(JsonElement number) {
        return number.isJsonPrimitive()
                ? INFINITE.contains(number.getAsString())
                : text(find(number, "infinite")).equals("true");
    }

    private static Stream<JsonElement> items(JsonElement list) {
        return list.isJsonArray() ? list.getAsJsonArray().asList().stream() : Stream.empty();
    }
}
