package dev.slurmlab.inspect.snapshot;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import java.io.PrintWriter;
import java.time.ZoneId;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** jobcomp.log: each finished run of a job, in the order of ending, as {@code sacct -P} would print it. */
final class JobcompLog implements RunListener {
    private static final String HEADER = "JobID|JobIDRaw|Cluster|Partition|Account|Group|GID|User|UID|Submit|Eligible"
            + "|Start|End|Elapsed|ExitCode|State|NNodes|NCPUS|ReqCPUS|ReqMem|ReqGRES|ReqTRES|Timelimit|QOS|NodeList|JobName";
    private static final Pattern BREAKS_ROW = Pattern.compile("[|\\p{Cc}]");
    private static final String GRES = "gres/";

    private final String cluster;
    private final ZoneId zone;
    private final PrintWriter out;

    JobcompLog(Site site, PrintWriter out) {
        cluster = site.settings().text("ClusterName", "");
        zone = site.zone();
        this.out = out;
        out.print(HEADER + "\n");
    }

    @Override
    public void recorded(JobRecord job) {
        if (job.end() == Times.UNKNOWN) {
            return;
        }
        Tres asked = job.requested();
        Tres held = job.started() ? job.allocated() : asked;
        Stream<Object> cells = Stream.of(
                job.displayId(),
                job.id(),
                cluster,
                job.partition(),
                job.account(),
                job.group(),
                known(job.gid()),
                job.user(),
                known(job.uid()),
                Times.format(job.submit(), zone),
                Times.format(job.eligible(), zone),
                job.started() ? Times.format(job.start(), zone) : "None",
                Times.format(job.end(), zone),
                Durations.format(job.elapsed(job.end())),
                job.exitCode() + ":" + job.signal(),
                job.state(),
                held.get(Tres.NODE),
                held.get(Tres.CPU),
                asked.get(Tres.CPU),
                asked.has(Tres.MEM) ? Tres.formatMegabytes(asked.get(Tres.MEM)) : "",
                gresPerNode(asked),
                asked,
                Durations.format(job.timeLimit()),
                job.qos(),
                job.started() ? job.nodeList() : "None assigned",
                job.name());
        out.print(cells.map(cell -> BREAKS_ROW.matcher(cell.toString()).replaceAll("?"))
                .collect(Collectors.joining("|", "", "\n")));
    }

    private static String known(long id) {
        return id < 0 ? "" : Long.toString(id);
    }

    private static String gresPerNode(Tres asked) {
        return asked.names().stream()
                .filter(name -> name.startsWith(GRES) && !name.contains(":"))
                .map(name -> name.substring(GRES.length()) + ":" + asked.get(name) / Math.max(1, asked.get(Tres.NODE)))
                .collect(Collectors.joining(","));
    }
}
