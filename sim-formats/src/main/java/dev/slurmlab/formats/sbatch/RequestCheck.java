package dev.slurmlab.formats.sbatch;

import com.google.common.base.Splitter;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.TaskRange;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.InputLimits;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Finds the mistakes that sbatch itself would refuse, in options that a request keeps as text. */
public final class RequestCheck {

    private static final Pattern DEPENDENCY_JOB = Pattern.compile("\\d{1,18}(?:_(?:\\d{1,9}|\\*))?(?:\\+\\d{1,9})?");
    private static final Set<String> DEPENDENCY_KINDS =
            Set.of("after", "afterany", "afterok", "afternotok", "aftercorr", "afterburstbuffer");

    private RequestCheck() {}

    public static void check(JobRequest request) {
        if (request.user().isEmpty()) {
            throw new InputException("the job's user is empty", "name a user");
        }
        int memories = (request.memoryPerNode().isPresent() ? 1 : 0)
                + Long.signum(request.memoryPerCpu())
                + Long.signum(request.memoryPerGpu());
        if (memories > 1) {
            throw new InputException("--mem, --mem-per-cpu and --mem-per-gpu exclude each other", "give one of them");
        }
        check("--array", request.array(), RequestCheck::array);
        check("--dependency", request.dependency(), RequestCheck::dependency);
        check("--begin", request.begin(), text -> InputLimits.checkDate(time(text)));
        check("--deadline", request.deadline(), RequestCheck::time);
        check("--nodelist", request.nodeList(), HostList::expand);
        check("--exclude", request.excludeList(), HostList::expand);
        check("--licenses", request.licenses(), text -> JobRequest.parseLicenses(text.replace('|', ',')));
    }

    private static void check(String option, String value, Consumer<String> parser) {
        if (value.isEmpty()) {
            return;
        }
        try {
            parser.accept(value);
        } catch (InputException e) {
            throw new InputException(option + ": " + e.problem(), e.remedy());
        }
    }

    /** The moment, if the job were submitted at the epoch. */
    private static long time(String text) {
        long delay = text.startsWith("now+") && text.length() <= 14 ? Numbers.digits(text, 4, text.length()) : -1;
        return delay >= 0 ? delay : Times.parseFuture(text, 0, ZoneOffset.UTC);
    }

    private static void array(String text) {
        String[] parts = text.split("%", 2);
        if (parts.length == 2) {
            Numbers.whole("the throttle", parts[1], 0, Integer.MAX_VALUE);
        }
        for (String item : Splitter.on(',').split(parts[0])) {
            Optional<TaskRange> range = TaskRange.parse(item).filter(found -> found.first() <= found.last());
            long last =
                    range.map(TaskRange::last).map(Long::valueOf).orElse(Numbers.digits(item.replaceFirst(".*-", "")));
            if (range.isEmpty() && last < TaskRange.MOST_TASKS) {
                throw new InputException(
                        Excerpts.quote(text) + " is not a list of array indices",
                        "write it like 0-15, 1,3,7 or 0-99:2%4");
            }
            if (last >= TaskRange.MOST_TASKS) {
                throw new InputException(
                        "array index " + last + " is past the limit of 4,000,000", "split the array, as Slurm demands");
            }
        }
    }

    private static void dependency(String text) {
        for (String item : Splitter.onPattern("[,?]").split(text.toLowerCase(Locale.ROOT))) {
            List<String> parts = Splitter.on(':').splitToList(item);
            boolean named = parts.size() > 1 && DEPENDENCY_KINDS.contains(parts.get(0));
            boolean valid = item.equals("singleton")
                    || ((named || parts.size() == 1)
                            && parts.stream().skip(named ? 1 : 0).allMatch(DEPENDENCY_JOB.asMatchPredicate()));
            if (!valid) {
                throw new InputException(
                        Excerpts.quote(item) + " is not a dependency",
                        "write after, afterany, afterok, afternotok or aftercorr, then :JOB[:JOB...]; or singleton");
            }
        }
    }
}
