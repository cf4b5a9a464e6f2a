package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptimizeCommandTest {
    private static final Path MICRO = Checkout.ROOT.resolve("examples/micro");

    @TempDir
    Path temp;

    private Cli optimize(Object... options) {
        return Cli.run(Stream.concat(Stream.of("optimize", MICRO, "--out", temp.resolve("search")), Stream.of(options))
                .toArray());
    }

    private static List<String> changes(JsonObject json) {
        return json.getAsJsonArray("changes").asList().stream()
                .map(JsonElement::getAsString)
                .toList();
    }

    @Test
    void undoesPlantedDamageWithOneChangeAndResumesToTheSameAnswer() throws IOException {
        Object[] search = {
            "--set",
            "SchedulerParameters.bf_max_job_user=3",
            "--minimize",
            "mean_wait_s",
            "--runs",
            60,
            "--json",
            "--search",
            "SchedulerParameters.bf_max_job_user=1..200",
            "--search",
            "SchedulerParameters.bf_max_job_test=1000..5000",
            "--search",
            "MaxJobCount=20000,30000"
        };

        Cli first = optimize(search);

        assertThat(changes(first.json()))
                .singleElement()
                .asString()
                .matches("SchedulerParameters.bf_max_job_user=(?:20|30|50|100|200)");
        assertThat(first.json().get("runs").getAsInt()).isLessThanOrEqualTo(60);
        assertThat(temp.resolve("search/report.html")).content().contains("What the search found", "Make 1 change");
        assertThat(Cli.ok("patch", MICRO, "--from", temp.resolve("search"), "--out", temp.resolve("change"), "--json")
                        .json()
                        .get("changes"))
                .isEqualTo(first.json().get("changes"));
        // As if it had been killed.
        try (Stream<Path> results = Files.list(temp.resolve("search/runs/results"))) {
            for (Path result : results.sorted().limit(20).toList()) {
                Files.delete(result);
            }
        }
        Cli again = optimize(search);
        assertThat(again.err()).contains("resuming");
        assertThat(again.out()).isEqualTo(first.out());
        assertThat(optimize("--maximize", "utilization").err()).contains("holds a search with another question");
    }

    @Test
    void findsNothingAmongSettingsThatDoNothing() {
        JsonObject found = optimize(
                        "--minimize",
                        "mean_wait_s",
                        "--search",
                        "MaxJobCount=20000..90000",
                        "--search",
                        "SlurmctldTimeout=100,200",
                        "--json")
                .json();

        assertThat(changes(found)).isEmpty();
        assertThat(found.get("answer").getAsString()).contains("None of those searched changes these figures");
        assertThat(Cli.run("patch", MICRO, "--from", temp.resolve("search"), "--out", temp.resolve("change"))
                        .err())
                .contains("found nothing better");
    }

    @Test
    void findsNothingWhereOnlyChanceDiffers() {
        assertThat(changes(optimize(
                                "--minimize",
                                "mean_wait_s",
                                "--search",
                                "PriorityWeightAge=9990..10010",
                                "--runs",
                                50,
                                "--json")
                        .json()))
                .isEmpty();
    }

    @Test
    void aConstraintRulesOutAGain() {
        Object[] search = {
            "--minimize", "mean_wait_s", "--search", "PriorityFavorSmall=NO,YES", "--runs", 40, "--json", "--force"
        };

        assertThat(changes(optimize(search).json())).containsExactly("PriorityFavorSmall=YES");
        assertThat(changes(optimize(ObjectArrays.concat(search, "--keep=mean_wait_s[cpus>64]<=+1%"))
                        .json()))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "--runs=100; has no goal",
                "--minimize=mean_wiat_s; mean_wiat_s",
                "--minimize=utilization --maximize=utilization; a goal twice",
                "--minimize=mean_wait_s[gpus>99]; no job of the workload",
                "--minimize=mean_wait_s --keep=p95_wait_s; is not a constraint",
                "--minimize=mean_wait_s --keep=p95_wait_s<=10%; a level or a change",
                "--minimize=mean_wait_s --keep=utilization>=80; share from 0 to 1",
                "--minimize=mean_wait_s --keep=p95_wait_s<=-5% --keep=p95_wait_s>=+5%; both of its bounds",
                "--minimize=mean_wait_s --search=PriorityWeightAge=10..1; low to high",
                "--minimize=mean_wait_s --search=PriorityWeightAge=a..b; no number",
                "--minimize=mean_wait_s --search=PriorityWeightAge=-5..5; PriorityWeightAge",
                "--minimize=mean_wait_s --search=Wibble=1,2; unknown setting",
                "--minimize=mean_wait_s --search=SchedulerParameters.bf_window=0..99999; bf_window",
                "--minimize=mean_wait_s --runs=3; out of range"
            })
    void refusesWhatMakesNoSenseBeforeAnyRun(String options, String cause) {
        Cli call = optimize((Object[]) options.split(" ", -1));

        assertThat(call.exit()).isEqualTo(2);
        assertThat(call.err()).contains(cause).contains("\n  ");
        assertThat(temp.resolve("search")).doesNotExist();
    }
}
