package dev.slurmlab.formats.sbatch;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.AdminCommand.Verb;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.Excerpts;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes the command line of scontrol. */
public final class ScontrolLine {
    private static final Map<Verb, String> JOB_VERBS = new EnumMap<>(Map.of(
            Verb.HOLD, "hold",
            Verb.USER_HOLD, "uhold",
            Verb.RELEASE, "release",
            Verb.SUSPEND, "suspend",
            Verb.RESUME, "resume",
            Verb.REQUEUE, "requeue",
            Verb.REQUEUE_HOLD, "requeuehold"));
    private static final Set<String> UNMODELLED =
            Set.of("top", "reconfigure", "reconfig", "reboot", "power", "setdebug", "notify", "show", "ping");
    private static final String RESERVATION = "ReservationName";
    private static final List<String> RESERVATION_KEYS = List.of(
            "StartTime",
            "EndTime",
            "Duration",
            "Nodes",
            "NodeCnt",
            "CoreCnt",
            "Users",
            "Accounts",
            "Groups",
            "Flags",
            "Features",
            "Licenses",
            "PartitionName",
            "TRES");
    private static final Pattern JOB = Pattern.compile("\\d{1,18}(?:_\\d{1,9}|_\\[[-\\d,:%]+]|_\\*|\\+\\d{1,3})?");

    private final long time;
    private final Location where;

    private ScontrolLine(long time, Location where) {
        this.time = time;
        this.where = where;
    }

    /** Returns null for a command that is not modelled. */
    public static @Nullable AdminCommand parse(long time, Iterator<String> words, Location where, Tally tally) {
        String verb = words.hasNext() ? words.next().toLowerCase(Locale.ROOT) : "";
        List<String> rest = new ArrayList<>();
        words.forEachRemaining(rest::add);
        if (UNMODELLED.contains(verb)) {
            tally.guess(where, "scontrol " + verb + " is not modelled", "the line is left out");
            return null;
        }
        return new ScontrolLine(time, where).command(verb, rest);
    }

    /** Splits a list of jobs at the commas outside brackets. */
    static List<String> jobs(String list) {
        List<String> jobs = new ArrayList<>();
        boolean inBrackets = false;
        int from = 0;
        for (int at = 0; at <= list.length(); at++) {
            char next = at == list.length() ? ',' : list.charAt(at);
            inBrackets = at < list.length() && (next == '[' || (inBrackets && next != ']'));
            if (next == ',' && !inBrackets) {
                String job = list.substring(from, at);
                if (!JOB.matcher(job).matches()) {
                    throw new InputException(
                            Excerpts.quote(job) + " is not a job", "write it like 12, 12_3 or 12_[1-3]");
                }
                jobs.add(job);
                from = at + 1;
            }
        }
        return jobs;
    }

    public static List<String> words(AdminCommand command) {
        String targets = String.join(",", command.targets());
        List<String> words = new ArrayList<>(
                switch (command.verb()) {
                    case UPDATE_JOB -> List.of("update", "JobId=" + targets);
                    case UPDATE_NODE -> List.of("update", "NodeName=" + targets);
                    case UPDATE_PARTITION -> List.of("update", "PartitionName=" + targets);
                    case UPDATE_RESERVATION -> List.of("update", RESERVATION + "=" + targets);
                    case CREATE_RESERVATION -> List.of("create", "reservation", RESERVATION + "=" + targets);
                    case DELETE_RESERVATION -> List.of("delete", RESERVATION + "=" + targets);
                    default -> List.of(requireNonNull(JOB_VERBS.get(command.verb())), targets);
                });
        command.options().all().forEach(option -> words.add(option.key() + "=" + option.value()));
        return words;
    }

    private AdminCommand command(String verb, List<String> words) {
        for (Map.Entry<Verb, String> known : JOB_VERBS.entrySet()) {
            if (known.getValue().equals(verb)) {
                return onJobs(known.getKey(), words);
            }
        }
        if (abbreviates(verb, "update", 1)) {
            return update(settings(words));
        } else if (abbreviates(verb, "create", 2)) {
            return create(words);
        } else if (abbreviates(verb, "delete", 3)) {
            List<Setting> settings = settings(words);
            return onReservation(Verb.DELETE_RESERVATION, take(settings, RESERVATION, 3), settings);
        }
        throw new InputException(
                "unknown scontrol command " + Excerpts.quote(verb),
                "use create, update, delete, " + String.join(", ", JOB_VERBS.values()));
    }

    private AdminCommand onJobs(Verb verb, List<String> words) {
        List<String> jobs = new ArrayList<>();
        List<Setting> options = new ArrayList<>();
        for (String word : words) {
            int equals = word.indexOf('=');
            if (equals < 0 || abbreviates(word.substring(0, equals), "JobId", 3)) {
                jobs.addAll(jobs(word.substring(equals + 1)));
            } else {
                options.add(new Setting(word.substring(0, equals), word.substring(equals + 1), where));
            }
        }
        if (jobs.isEmpty()) {
            throw new InputException("the command names no job", "give job numbers, such as 12,13");
        }
        return new AdminCommand(time, verb, jobs, Settings.of(options), where);
    }

    private AdminCommand update(List<Setting> settings) {
        String job = take(settings, "JobId", 3);
        if (!job.isEmpty()) {
            return new AdminCommand(time, Verb.UPDATE_JOB, jobs(job), Settings.of(settings), where);
        }
        String reservation = take(settings, RESERVATION, 4);
        if (!reservation.isEmpty()) {
            return onReservation(Verb.UPDATE_RESERVATION, reservation, settings);
        }
        String nodes = take(settings, "NodeName", 3);
        if (!nodes.isEmpty()) {
            HostList.expand(nodes);
            return new AdminCommand(time, Verb.UPDATE_NODE, List.of(nodes), Settings.of(settings), where);
        }
        String partition = take(settings, "PartitionName", 3);
        if (partition.isEmpty()) {
            throw new InputException(
                    "scontrol update does not say what to update",
                    "give JobId=, NodeName=, PartitionName= or ReservationName=");
        }
        return new AdminCommand(time, Verb.UPDATE_PARTITION, List.of(partition), Settings.of(settings), where);
    }

    private AdminCommand create(List<String> words) {
        boolean announced = !words.isEmpty() && abbreviates(words.get(0), RESERVATION, 3);
        List<Setting> settings = settings(words.subList(announced ? 1 : 0, words.size()));
        String name = take(settings, RESERVATION, 3);
        if (name.isEmpty() && announced) {
            // Slurm names it after its first user or account, with a serial number.
            Settings given = Settings.of(spelledOut(settings));
            name = given.text("Accounts", given.text("Users", "resv")).split(",", 2)[0] + "_" + where.line();
        }
        return onReservation(Verb.CREATE_RESERVATION, name, settings);
    }

    private AdminCommand onReservation(Verb verb, String name, List<Setting> settings) {
        if (name.isEmpty()) {
            throw new InputException("only reservations can be created and deleted", "give ReservationName=NAME");
        }
        return new AdminCommand(time, verb, List.of(name), Settings.of(spelledOut(settings)), where);
    }

    private List<Setting> spelledOut(List<Setting> settings) {
        List<Setting> spelled = new ArrayList<>();
        for (Setting setting : settings) {
            List<String> keys = RESERVATION_KEYS.stream()
                    .filter(key -> abbreviates(setting.key(), key, 1))
                    .toList();
            spelled.add(keys.size() == 1 ? new Setting(keys.get(0), setting.value(), where) : setting);
        }
        return spelled;
    }

    /** Reads {@code Key=value} words, of which the first may be written {@code node n1}. */
    private List<Setting> settings(List<String> words) {
        List<Setting> settings = new ArrayList<>();
        boolean apart = words.size() > 1 && !words.get(0).contains("=");
        if (apart && !words.get(1).contains("=")) {
            settings.add(new Setting(words.get(0), words.get(1), where));
        }
        for (String word : words.subList(apart ? 1 + settings.size() : 0, words.size())) {
            int equals = word.indexOf('=');
            if (equals <= 0) {
                throw new InputException(Excerpts.quote(word) + " is not Key=value", "quote a value that has spaces");
            }
            settings.add(new Setting(word.substring(0, equals), word.substring(equals + 1), where));
        }
        return settings;
    }

    private static String take(List<Setting> settings, String key, int least) {
        for (int at = 0; at < settings.size(); at++) {
            if (abbreviates(settings.get(at).key(), key, least)) {
                return settings.remove(at).value();
            }
        }
        return "";
    }

    private static boolean abbreviates(String word, String whole, int least) {
        return word.length() >= least && whole.regionMatches(true, 0, word, 0, word.length());
    }
}
