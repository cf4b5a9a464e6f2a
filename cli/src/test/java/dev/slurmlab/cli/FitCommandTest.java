package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FitCommandTest {
    private static final String SITE = """
            ClusterName=planted
            AccountingStorageType=accounting_storage/slurmdbd
            SelectType=select/linear
            NodeName=n[1-24] CPUs=8
            PartitionName=batch Nodes=ALL Default=YES MaxTime=1-0
            """;
    private static final String JOBS = """
            Days=12 Load=0.8 Users=20 Accounts=4
            JobClass=DEFAULT RunTime=10..6:00:00 LimitFactor=1.1..3
            JobClass=small Share=6 Nodes=1 Burst=1@6,4..20
            JobClass=wide Share=2 Nodes=2..4
            """;
    private static final List<String> POLICY = List.of(
            "AccountingStorageEnforce=limits",
            "QOS.normal.MaxJobsPerUser=5",
            "PriorityType=priority/multifactor",
            "PriorityWeightFairshare=8000",
            "PriorityWeightAge=2000");
    private static final String OUTAGE = """
            # origin=1740960000
            -dt 172800 -e scontrol | update NodeName=n[1-8] State=DRAIN Reason=planted
            -dt 432000 -e scontrol | update NodeName=n[1-8] State=RESUME
            """;
    private static final String FIELDS =
            "JobID,User,Account,Submit,Eligible,Start,End,TimelimitRaw,State,ReqTRES,AllocTRES,Priority,NodeList";

    @TempDir
    static Path folder;

    private static Path site;
    private static Path history;

    @BeforeAll
    static void plant() throws IOException {
        site = Files.createDirectory(folder.resolve("site"));
        Files.writeString(site.resolve("slurm.conf"), SITE);
        Cli.ok(
                "generate",
                site,
                "--description",
                Files.writeString(folder.resolve("jobs.conf"), JOBS),
                "--out",
                folder.resolve("jobs.events"));
        List<Object> hidden =
                new ArrayList<>(List.of("--events", Files.writeString(folder.resolve("outage.events"), OUTAGE)));
        POLICY.forEach(setting -> hidden.add("--set=" + setting));
        history = export("planted", hidden);
    }

    private static Path export(String name, List<Object> options) throws IOException {
        Path run = folder.resolve(name);
        Cli.ok(Stream.concat(
                        Stream.of("run", site, "--workload", folder.resolve("jobs.events"), "--seed", 9, "--out", run),
                        options.stream())
                .toArray());
        return Files.writeString(
                folder.resolve(name + ".psv"),
                Cli.ok("sacct", "--run", run, "-X", "-P", "-a", "-S", "2025-01-01", "-o", FIELDS)
                        .out());
    }

    private static List<String> inferred(JsonObject report) {
        return report.getAsJsonArray("inferences").asList().stream()
                .map(one -> one.getAsJsonObject().get("what").getAsString())
                .toList();
    }

    @Test
    void findsWhatWasPlantedAndWritesASiteThatReplaysIt() throws IOException {
        Path fitted = folder.resolve("fitted");

        JsonObject report = Cli.ok("fit", site, "--history", history, "--out", fitted, "--json")
                .json();

        assertThat(inferred(report))
                .contains(
                        "QOS.normal.MaxJobsPerUser=5",
                        "PriorityType=priority/multifactor PriorityWeightAge=2000 PriorityWeightFairshare=8000")
                .anyMatch(what -> what.startsWith("16 usable of the 24 nodes"))
                .filteredOn(what -> what.matches("(?:QOS|User|Account)\\..*"))
                .hasSize(1);
        assertThat(Files.readString(fitted.resolve("sacctmgr.script")))
                .containsPattern("# .* stood at 5 jobs .*\n# .*\nmodify qos normal set MaxJobsPerUser=5");
        assertThat(Files.readString(fitted.resolve("commands.sim"))).contains("Target=n[1-8] State=DRAIN");
        assertThat(Cli.ok("validate", fitted, "--seeds", 2, "--restarts", 0, "--json")
                        .json()
                        .get("trust")
                        .getAsString())
                .isEqualTo("waits");
        assertThat(Cli.run("fit", site, "--history", history, "--out", fitted).err())
                .contains("already holds a fit");
    }

    @Test
    void namesTheNodesThatTheFilesLackAndAnUntilThatComesTooLate() {
        Cli call = Cli.ok(
                "fit",
                Checkout.ROOT.resolve("examples/site"),
                "--set",
                "NodeName.c[09-12].Remove=yes",
                "--set",
                "PartitionName.gpu.Remove=yes",
                "--until",
                "2030-01-01",
                "--out",
                folder.resolve("contradicted"));

        assertThat(call.out())
                .contains("4 nodes that the files lack: c[09-12]", "that really ran", "Mend the contradictions");
        assertThat(call.err()).contains("submissions end before --until");
    }

    @Test
    void infersNothingWhereNothingIsHidden() throws IOException {
        JsonObject report = Cli.ok(
                        "fit",
                        site,
                        "--history",
                        export("plain", List.of()),
                        "--out",
                        folder.resolve("plain-fit"),
                        "--json")
                .json();

        assertThat(inferred(report)).isEmpty();
    }

    @Test
    void learnsNothingFromAfterUntilAndNeedsNoConfiguration() throws IOException {
        String until = "2025-03-11";
        // Whatever happened later now happens an hour later still, and later jobs are gone.
        List<String> rows = Files.readAllLines(history).stream()
                .filter(row -> row.startsWith("JobID") || row.split("\\|", -1)[3].compareTo(until) < 0)
                .map(row -> row.replaceAll("2025-03-(?:1[1-9]|2\\d)T", "2025-04-01T"))
                .toList();
        Path altered = Files.write(folder.resolve("altered.psv"), rows);

        JsonObject report = Cli.ok(
                        "fit", "--history", history, "--until", until, "--out", folder.resolve("early"), "--json")
                .json();
        Cli.ok("fit", "--history", altered, "--skip-bad-rows", "--until", until, "--out", folder.resolve("altered"));

        for (String file : List.of("slurm.conf", "sacctmgr.script")) {
            assertThat(folder.resolve("altered").resolve(file))
                    .hasSameTextualContentAs(folder.resolve("early").resolve(file));
        }
        assertThat(Files.readString(folder.resolve("early/slurm.conf"))).contains("NodeName=n[1-24] CPUs=8 ");
        JsonObject later = report.getAsJsonObject("later");
        assertThat(later.getAsJsonObject("after").get("error").getAsDouble())
                .isLessThan(later.getAsJsonObject("before").get("error").getAsDouble() / 2);
    }

    @Test
    void keepsWhatTheFilesStateAndSaysWhereTheHistoryDisagrees() throws IOException {
        Path fitted = folder.resolve("stated");

        String text = Cli.ok(
                        "fit",
                        site,
                        "--history",
                        history,
                        "--out",
                        fitted,
                        "--set",
                        "AccountingStorageEnforce=limits",
                        "--set",
                        "QOS.normal.MaxJobsPerUser=4",
                        "--set",
                        "PriorityType=priority/multifactor",
                        "--set",
                        "PriorityWeightFairshare=100",
                        "--set",
                        "PriorityWeightAge=2000")
                .out();

        assertThat(text)
                .contains(
                        "The files give QOS.normal.MaxJobsPerUser=4, but the history reached 5.",
                        "The files give PriorityWeightFairshare=100, but the recorded Priority shows about 8000.");
        assertThat(Files.readString(fitted.resolve("slurm.conf"))).contains("PriorityWeightFairshare=100\n");
        assertThat(Files.readString(fitted.resolve("sacctmgr.script"))).contains("MaxJobsPerUser=4");
    }

    @Test
    void aFitOfAnExportKeepsItsWindow() {
        Path fitted = folder.resolve("exported");
        Path exported = Checkout.ROOT.resolve("examples/site");

        Cli.ok("fit", exported, "--out", fitted);

        assertThat(Cli.ok("run", fitted, "--json").json().get("mean_wait_s"))
                .isEqualTo(Cli.ok("run", exported, "--json").json().get("mean_wait_s"));
    }

    @Test
    void validateBlamesTheOrderWhereOnlyThatIsHidden() throws IOException {
        Path ordered = export(
                "ordered",
                List.of(
                        "--set=PriorityType=priority/multifactor",
                        "--set=PriorityWeightJobSize=100000",
                        "--set=PriorityFavorSmall=yes"));

        JsonObject report = Cli.ok("validate", site, "--history", ordered, "--seeds", 2, "--json")
                .json();

        assertThat(report.getAsJsonObject("recorded_order").get("gap_closed").getAsDouble())
                .isGreaterThan(0.8);
        JsonObject sensitivity = report.getAsJsonObject("sensitivity");
        assertThat(Stream.of("more", "same", "fewer")
                        .map(side -> sensitivity
                                .getAsJsonObject(side)
                                .get("mean_wait_s")
                                .getAsDouble())
                        .toList())
                .isSorted();
    }

    @Test
    void shortHorizonsTellTheTrueRulesFromWrongOnes() {
        Stream<Object> truth = Stream.concat(
                Stream.of("--events", folder.resolve("outage.events")),
                POLICY.stream().map(setting -> "--set=" + setting));

        assertThat(shareNear(truth)).isGreaterThan(0.9);
        assertThat(shareNear(Stream.empty())).isLessThan(0.6);
    }

    private static double shareNear(Stream<Object> options) {
        return Cli.ok(Stream.concat(Stream.of("validate", site, "--history", history, "--seeds", 1, "--json"), options)
                        .toArray())
                .json()
                .getAsJsonArray("horizons")
                .get(0)
                .getAsJsonObject()
                .get("share_near")
                .getAsDouble();
    }

    @Test
    void requestsStandInForUsersThatAnExportLacks() throws IOException {
        Path nameless = Files.writeString(folder.resolve("nameless.psv"), """
                JobID|Submit|Start|End|TimelimitRaw|State|ReqCPUS|NCPUS
                1|1700000000|1700000000|1700000100|10|COMPLETED|8|8
                2|1700000001|1700000001|1700000100|20|COMPLETED|8|8
                """);
        Path run = folder.resolve("nameless");

        Cli.ok("run", site, "--workload", nameless, "--set", "UnknownUsers=ByRequest", "--out", run);

        assertThat(Cli.ok("sacct", "--run", run, "-X", "-n", "-P", "-a", "-S", "2023-01-01", "-o", "User")
                        .out()
                        .lines())
                .containsExactly("t10c8", "t20c8");
        assertThat(Cli.run("fit", "--history", nameless, "--out", folder.resolve("tiny"))
                        .err())
                .contains("only 2 jobs started", "at least 200 jobs");
        assertThat(folder.resolve("tiny")).doesNotExist();
    }

    @Test
    void refusesWhatIsNoHistory() {
        assertThat(Cli.run("fit", "--out", folder.resolve("none")).err()).contains("there is no history to learn from");
        assertThat(Cli.run("fit", site, "--history", folder.resolve("jobs.events"), "--out", folder.resolve("none"))
                        .err())
                .contains("no history of real jobs");
        assertThat(Cli.run("fit", site, "--history", history, "--until", "2020-01-01", "--out", folder.resolve("none"))
                        .exit())
                .isEqualTo(2);
    }
}
