package dev.slurmlab.inspect.client;

import com.google.common.base.Splitter;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.inspect.moment.JobView;
import dev.slurmlab.inspect.moment.Moment;
import dev.slurmlab.inspect.moment.NodeView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Slurm's {@code scontrol show}. */
public final class Scontrol {
    private static final String USAGE = "use: show job|node|partition|reservation|licenses [NAME]";

    /** What can be shown. */
    private enum Entity {
        JOBS("jobs", "jobid"),
        NODES("nodes", "nodename"),
        PARTITIONS("partitions", "partitionname"),
        RESERVATIONS("reservations", "reservationname"),
        LICENSES("licenses", "licensename");

        private final String plural;
        private final String key;

        Entity(String plural, String key) {
            this.plural = plural;
            this.key = key;
        }

        static Entity of(String word) {
            String lower = word.toLowerCase(Locale.ROOT);
            return Arrays.stream(values())
                    .filter(entity ->
                            !lower.isEmpty() && (entity.plural.startsWith(lower) || entity.key.startsWith(lower)))
                    .findFirst()
                    .orElseThrow(() -> new InputException("invalid entity:" + word + " for keyword:show", USAGE));
        }
    }

    private final Entity entity;
    private final String name;
    private final boolean oneLine;
    private final boolean details;

    /** Reads words such as {@code show job 12} or {@code show partition=debug}. */
    public Scontrol(List<String> words, boolean oneLine, boolean details) {
        if (words.size() < 2 || words.size() > 3 || !words.get(0).equalsIgnoreCase("show")) {
            throw new InputException("scontrol can only show a stored run; changes belong in the workload", USAGE);
        }
        List<String> asked = Splitter.on('=').limit(2).splitToList(String.join("=", words.subList(1, words.size())));
        entity = Entity.of(asked.get(0));
        name = asked.size() > 1 ? asked.get(1) : "";
        this.oneLine = oneLine;
        this.details = details;
    }

    public Moment.Topic topic() {
        return entity == Entity.JOBS ? Moment.Topic.JOBS : Moment.Topic.NODES;
    }

    public void print(Moment moment, Screen screen) {
        List<String> records = switch (entity) {
            case JOBS -> texts(jobs(moment, screen));
            case NODES -> texts(nodes(moment, screen));
            case PARTITIONS ->
                texts(IntStream.range(0, moment.cluster().partitions().size())
                        .filter(position -> isNamed(
                                moment.cluster().partitions().get(position).name()))
                        .mapToObj(position -> PartitionText.describe(position, moment)));
            case RESERVATIONS ->
                texts(moment.reservations().stream()
                        .filter(reservation -> isNamed(reservation.name()))
                        .map(reservation -> ReservationText.describe(reservation, moment, screen)));
            case LICENSES -> licenses(moment);
        };
        if (records.isEmpty() && !name.isEmpty()) {
            throw new InputException(
                    name + " not found among the " + entity.plural, "list them with: show " + entity.plural);
        }
        records.forEach(screen::line);
        if (records.isEmpty()) {
            screen.line(
                    entity == Entity.LICENSES
                            ? "No licenses configured in Slurm."
                            : "No " + entity.plural + " in the system");
        }
    }

    private List<String> texts(Stream<Paragraph> paragraphs) {
        return paragraphs.map(paragraph -> paragraph.text(oneLine)).toList();
    }

    private boolean isNamed(String candidate) {
        return name.isEmpty() || name.equals(candidate);
    }

    /** The unstarted tasks of an array come after those that were split off from it. */
    private Stream<Paragraph> jobs(Moment moment, Screen screen) {
        JobSelection ids = new JobSelection("scontrol", name);
        List<JobView> known = moment.jobs();
        ids.requireKnown(known);
        JobFacts facts = new JobFacts(moment);
        return known.stream()
                .flatMap(job -> ids.select(job).stream())
                .sorted(Comparator.comparingLong((JobView job) -> job.name().number())
                        .thenComparing(job -> job.name().isArray()
                                && job.record().id() == job.name().number()))
                .map(job -> new JobText(moment, facts, screen, job).describe(details));
    }

    private Stream<Paragraph> nodes(Moment moment, Screen screen) {
        Cluster cluster = moment.cluster();
        List<NodeView> views = moment.nodes();
        List<NodeMask> members = cluster.partitions().stream()
                .map(partition -> cluster.mask(partition.nodes()))
                .toList();
        NodeMask shown = name.isEmpty() ? NodeMask.all(cluster.size()) : cluster.mask(HostList.expand(name));
        return Arrays.stream(shown.toArray()).mapToObj(index -> {
            List<Integer> partitions = IntStream.range(0, members.size())
                    .filter(position -> members.get(position).contains(index))
                    .boxed()
                    .toList();
            return NodeText.describe(views.get(index), partitions, moment, screen);
        });
    }

    private List<String> licenses(Moment moment) {
        Map<String, Long> used = moment.licensesInUse();
        List<String> records = new ArrayList<>();
        moment.site().map(Site::licenses).orElse(Map.of()).forEach((license, total) -> {
            if (isNamed(license)) {
                long inUse = used.getOrDefault(license, 0L);
                long reserved = reserved(license, moment);
                records.add("LicenseName=" + license + (oneLine ? " " : "\n    ") + "Total=" + total + " Used=" + inUse
                        + " Free=" + (total - inUse) + " Reserved=" + reserved + " Remote=no");
            }
        });
        return records;
    }

    private static long reserved(String license, Moment moment) {
        return moment.reservations().stream()
                .filter(reservation -> reservation.span().start() <= moment.now())
                .map(reservation ->
                        JobRequest.parseLicenses(reservation.options().text("Licenses", "")))
                .mapToLong(licenses -> licenses.getOrDefault(license, 0L))
                .sum();
    }
}
