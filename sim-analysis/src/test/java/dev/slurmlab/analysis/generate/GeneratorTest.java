package dev.slurmlab.analysis.generate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.slurmlab.analysis.metrics.RequestSize;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GeneratorTest {
    private static final Site SITE = site();
    private final List<String> warnings = new ArrayList<>();

    private static Site site() {
        List<Node> nodes = IntStream.rangeClosed(1, 10)
                .mapToObj(i -> Node.builder("n" + i)
                        .cpus(8)
                        .coresPerSocket(8)
                        .memory(8000)
                        .features(List.of(i <= 5 ? "old" : "new"))
                        .gres(i == 10 ? List.of(new Gres("gpu", "a100", 4)) : List.of())
                        .build())
                .toList();
        Partition all = Partition.builder("all")
                .nodes(nodes.stream().map(Node::name).toList())
                .isDefault(true)
                .maxTime(86_400)
                .build();
        return Site.builder(new Cluster(nodes, List.of(all), List.of())).build();
    }

    private Generator generator(String text) {
        return Generator.of(
                SITE, Description.parse("mix", text), (place, message) -> warnings.add(place.prefix(message)));
    }

    private static List<Submission> jobs(Workload workload) {
        return workload.events().map(Submission.class::cast).toList();
    }

    private List<Submission> jobs(String text) {
        return jobs(generator(text).workload(1));
    }

    private static double work(List<Submission> jobs, ToLongFunction<JobRequest> size) {
        return jobs.stream()
                .mapToDouble(job -> (double) size.applyAsLong(job.request())
                        * (job.runTime() < 0 ? job.request().timeLimit() : job.runTime()))
                .sum();
    }

    @Test
    void theGeneralMixOffersTheLoadThatWasAskedFor() {
        List<Submission> jobs = jobs("Days=30 Load=0.8");

        assertThat(work(jobs, RequestSize::cpus) / (80 * 30 * 86_400.0)).isCloseTo(0.8, within(0.01));
        assertThat(jobs).isSortedAccordingTo(Comparator.comparingLong(Submission::time));
        assertThat(jobs.get(jobs.size() - 1).time()).isBetween(29 * 86_400L, 30 * 86_400L);
        assertThat(warnings).isEmpty();
    }

    @Test
    void aSeedFixesTheJobs() {
        Generator generator = generator("Jobs=50");

        assertThat(jobs(generator.workload(7)))
                .hasSize(50)
                .isEqualTo(jobs(generator("Jobs=50").workload(7)))
                .isNotEqualTo(jobs(generator.workload(8)));
    }

    @Test
    void aClassWithItsOwnLoadFillsThatShareOfItsGpus() {
        List<Submission> jobs = jobs("""
                Days=60 Load=0.5
                JobClass=cpu CPUs=8 RunTime=60..600
                JobClass=gpu Load=0.7 GPUs=1,2 GPUType=a100 RunTime=30..90
                """);

        assertThat(work(jobs, RequestSize::gpus) / (4 * 60 * 86_400.0)).isCloseTo(0.7, within(0.04));
        assertThat(work(jobs, RequestSize::cpus) / (80 * 60 * 86_400.0)).isCloseTo(0.5, within(0.01));
    }

    @Test
    void arrivalsFollowTheDayAndTheWeek() {
        List<Submission> jobs = jobs("Jobs=20000 Days=28 DailyPeak=4 Weekend=0.25\nJobClass=a RunTime=1");
        Function<java.util.function.LongPredicate, Double> count = when -> (double)
                jobs.stream().filter(job -> when.test(job.time() / 3600)).count();

        assertThat(count.apply(hour -> hour / 24 % 7 >= 5) / 2 / (count.apply(hour -> hour / 24 % 7 < 5) / 5))
                .isCloseTo(0.25, within(0.03));
        assertThat(count.apply(hour -> hour % 24 == 14) / count.apply(hour -> hour % 24 == 2))
                .isCloseTo(4, within(0.6));
    }

    @Test
    void jobsAreCutToTheirNodesAndPartition() {
        List<Submission> jobs =
                jobs("Jobs=300\nJobClass=big Nodes=1..64 Constraint=old RunTime=1:00:00..9-00 Array=1,5000");

        assertThat(jobs).allSatisfy(job -> {
            assertThat(job.request().minNodes()).isBetween(1, 5);
            assertThat(job.request().timeLimit()).isBetween(job.runTime(), 86_400L);
            assertThat(job.request().array()).isIn("", "0-1000");
        });
    }

    @Test
    void leavingOutTheLimitIsAHabitOfUsers() {
        Map<String, Set<Boolean>> habits =
                jobs("Jobs=2000 Users=10\nJobClass=a RunTime=5..50 NoLimitUsers=0.3").stream()
                        .map(Submission::request)
                        .collect(Collectors.groupingBy(
                                JobRequest::user,
                                Collectors.mapping(request -> request.timeLimit() == 0, Collectors.toSet())));

        assertThat(habits.values())
                .hasSize(10)
                .allMatch(habit -> habit.size() == 1)
                .filteredOn(habit -> habit.contains(true))
                .hasSize(3);
    }

    @Test
    void theAccountsMatchTheDescription() {
        Generator generator = generator(
                "Jobs=100 Users=6 Accounts=2\nQOSName=short Priority=5 MaxWall=30\nJobClass=a QOS=short RunTime=5..500");
        Accounts accounts = generator.site().accounts();

        assertThat(accounts.associations()).hasSize(1 + 2 + 6);
        assertThat(accounts.associations().get(0).qos()).containsExactly("normal", "short");
        assertThat(accounts.qos("short").orElseThrow().priority()).isEqualTo(5);
        assertThat(jobs(generator.workload(1))).allMatch(job -> job.request().timeLimit() <= 1800);
    }

    @Test
    void theGeneralMixNamesAQosThatItsPartitionAllows() {
        Partition closed = SITE.cluster().partitions().get(0).toBuilder()
                .options(Settings.of("AllowQos=gold,silver"))
                .build();
        Site site = Site.builder(new Cluster(SITE.cluster().nodes(), List.of(closed), List.of()))
                .build();

        Generator generator = Generator.of(site, Description.parse("", "Jobs=20"), Warnings.IGNORE);

        assertThat(generator.workload(1).submitters())
                .extracting(Workload.Submitter::qos)
                .containsOnly("gold");
    }

    @Test
    void anOverloadedCornerIsNamed() {
        generator("JobClass=a GPUs=1 RunTime=5");

        assertThat(warnings).singleElement().asString().startsWith("mix:1: JobClass=a alone asks for 1800%");
    }

    @Test
    void aFitKeepsLoadUsersAndRhythmAndDropsWhatCannotRun() {
        Workload history = generator("Days=28 Load=0.6 Weekend=0.1 Users=4\nJobClass=a CPUs=1..8 RunTime=10..100")
                .workload(1);
        Description none = Description.parse("", "");

        GeneratedWorkload copy = Generator.fitted(SITE, none, history, request -> true, true, Warnings.IGNORE)
                .workload(2);
        Workload fewer = Generator.fitted(
                        SITE,
                        none,
                        history,
                        request -> !request.user().equals("user2"),
                        true,
                        (place, message) -> warnings.add(message))
                .workload(2);

        assertThat(copy.totals().cpuLoad()).isCloseTo(0.6, within(0.01));
        assertThat(copy.submitters()).containsExactlyInAnyOrderElementsOf(history.submitters());
        assertThat(jobs(copy).stream()
                        .filter(job -> job.time() / 86_400 % 7 >= 5)
                        .count())
                .isLessThan(copy.submissions() / 12);
        assertThat(fewer.submitters()).hasSize(3);
        assertThat(warnings).singleElement().asString().contains("could never run");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Lode=1                                   | unknown key 'Lode'
            Load=-1                                  | Load=-1 is out of range
            Load = 1                                 | not of the form Key=value
            Load=1 Jobs=5 Days=2                     | cannot hold beside
            JobClass=a                               | has no RunTime
            JobClass=a RunTime=9..3                  | runs backwards
            JobClass=a RunTime=5 CPUs=0              | out of range
            JobClass=a RunTime=5 CPUs=2@x            | not a number
            JobClass=a RunTime=5 Constraint=old&new  | has the features old&new
            JobClass=a RunTime=5 GPUs=5              | gpu:5
            JobClass=a RunTime=5 Partition=x         | no partition x
            JobClass=a RunTime=5 User=x              | no user x
            QOSName=a Priority=high                  | high
            """)
    void aMistakeHasItsLine(String line, String message) {
        assertThatThrownBy(() -> jobs("# comment\n" + line))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("mix:2: ")
                .hasMessageContaining(message);
    }
}
