package dev.slurmlab.formats.sbatch;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.Excerpts;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes the command line of scancel. */
public final class ScancelLine {
    private record Filter(char letter, String name, String key) {}

    private static final List<Filter> FILTERS = List.of(
            new Filter('u', "user", "User"),
            new Filter('A', "account", "Account"),
            new Filter('n', "name", "Name"),
            new Filter('n', "jobname", "Name"),
            new Filter('p', "partition", "Partition"),
            new Filter('q', "qos", "QOS"),
            new Filter('t', "state", "State"),
            new Filter('s', "signal", "Signal"));
    private static final Pattern HARMLESS = Pattern.compile("-[bfHQv]+|--(?:batch|full|hurry|quiet|verbose|ctld)");
    private static final Pattern FATAL_SIGNAL = Pattern.compile("(?i)(?:SIG)?KILL|9");

    private ScancelLine() {}

    /** Returns null for a call that only signals jobs. */
    public static @Nullable AdminCommand parse(long time, Iterator<String> words, Location where, Tally tally) {
        List<String> jobs = new ArrayList<>();
        List<Setting> filters = new ArrayList<>();
        String signal = "KILL";
        while (words.hasNext()) {
            String word = words.next();
            if (!word.startsWith("-")) {
                jobs.addAll(ScontrolLine.jobs(word));
            } else if (!HARMLESS.matcher(word).matches()) {
                Setting filter = filter(word, words, where);
                if (filter.key().equals("Signal")) {
                    signal = filter.value();
                } else {
                    filters.add(filter);
                }
            }
        }
        if (jobs.isEmpty() && filters.isEmpty()) {
            throw new InputException("scancel names no job", "give job numbers, or a filter such as --user=NAME");
        }
        if (!FATAL_SIGNAL.matcher(signal).matches()) {
            tally.guess(where, "scancel --signal is not modelled", "the line is left out");
            return null;
        }
        return new AdminCommand(time, AdminCommand.Verb.CANCEL, jobs, Settings.of(filters), where);
    }

    public static List<String> words(AdminCommand command) {
        List<String> words = new ArrayList<>();
        for (Setting filter : command.options().all()) {
            words.add("--" + filter.key().toLowerCase(Locale.ROOT) + "=" + filter.value());
        }
        words.addAll(command.targets());
        return words;
    }

    private static Setting filter(String word, Iterator<String> rest, Location where) {
        boolean isLong = word.startsWith("--");
        int equals = word.indexOf('=');
        int end = isLong ? (equals < 0 ? word.length() : equals) : Math.min(2, word.length());
        List<Filter> matches = FILTERS.stream()
                .filter(filter -> isLong
                        ? filter.name().startsWith(word.substring(2, end))
                        : word.startsWith("-" + filter.letter()))
                .toList();
        if (matches.isEmpty() || (isLong && matches.size() > 1)) {
            throw new InputException(
                    "scancel option " + Excerpts.quote(word) + " is unknown or not modelled",
                    "use --user, --account, --name, --partition, --qos or --state");
        }
        String value = end == word.length() ? Sbatch.value(word, rest) : word.substring(isLong ? end + 1 : end);
        if (matches.get(0).key().equals("State") && JobState.parse(value).isEmpty()) {
            throw new InputException("unknown job state " + Excerpts.quote(value), "use PENDING, RUNNING or SUSPENDED");
        }
        return new Setting(matches.get(0).key(), value, where);
    }
}
