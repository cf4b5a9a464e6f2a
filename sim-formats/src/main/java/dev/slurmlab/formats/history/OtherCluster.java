package dev.slurmlab.formats.history;

import com.google.common.base.Splitter;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.ControllerPlan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes the record of one of an export's clusters a record of the site that has them all as its controllers. */
final class OtherCluster {
    private static final Pattern DEPENDENCY = Pattern.compile("(?<= )(?:--dependency[= ]|-d ?)\\S+");
    private static final Pattern TARGET = Pattern.compile("(?<=[:= d])\\d{1,12}");

    private OtherCluster() {}

    static JobRecord record(JobRecord job, List<ControllerPlan> plans, int place) {
        ControllerPlan plan = plans.get(place);
        long offset = (long) place << ControllerPlan.ID_BITS;
        Function<MatchResult, String> moved = number -> Long.toString(Long.parseLong(number.group()) + offset);
        Map<String, String> columns = new LinkedHashMap<>(job.columns());
        columns.put(Column.CLUSTER.title, plans.get(0).name());
        columns.computeIfPresent(
                Column.SUBMIT_LINE.title,
                (title, line) -> DEPENDENCY
                        .matcher(line)
                        .replaceAll(option -> Matcher.quoteReplacement(
                                TARGET.matcher(option.group()).replaceAll(moved))));
        String partitions = Splitter.on(',')
                .splitToStream(job.partition())
                .map(name -> plan.partition(name)
                        .or(() -> plan.partitions().stream()
                                .filter(any -> name.isEmpty())
                                .findFirst())
                        .orElse(name))
                .collect(Collectors.joining(","));
        return job.toBuilder()
                .id(job.id() + offset)
                .label(job.label() + offset)
                .displayId(
                        Pattern.compile("^\\d{1,12}").matcher(job.displayId()).replaceFirst(moved))
                .partition(partitions)
                .columns(columns)
                .build();
    }
}
