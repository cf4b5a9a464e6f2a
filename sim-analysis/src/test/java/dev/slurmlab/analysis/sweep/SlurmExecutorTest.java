package dev.slurmlab.analysis.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.slurmlab.api.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmExecutorTest {
    private static final List<RunId> RUNS = IntStream.range(0, 4)
            .mapToObj(replica -> new RunId(0, replica, "abc-" + replica))
            .toList();
    private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();
    private static final String POLICY =
            "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)";
    private static final int PATIENCE = 12;

    private final List<String> notes = new ArrayList<>();
    private StandInSlurm slurm;
    private SweepFolder folder;
    private int tasks = Integer.MAX_VALUE;
    private int pauses;

    /** What squeue shows once sbatch has accepted the array. */
    private String afterSubmission = "job:7|1:00:00|RUNNING|1|p|None\n";

    /** What happens on the cluster while the executor sleeps. */
    private Runnable meanwhile = this::finish;

    @BeforeEach
    void setUp(@TempDir Path temp) throws IOException {
        slurm = new StandInSlurm(temp.resolve("bin"));
        folder = new SweepFolder(Files.createDirectory(temp.resolve("sweep")));
    }

    private void sweep(String variables, String options) throws Exception {
        Sweep.Progress progress = new Sweep.Progress() {
            @Override
            public void finished(int runs, int total) {}

            @Override
            public void note(String message) {
                notes.add(message);
                if (message.startsWith("submitted")) {
                    slurm.answer("squeue", afterSubmission);
                }
            }
        };
        Map<String, String> environment = WORDS.withKeyValueSeparator('=').split(variables);
        pauses = 0;
        new SlurmExecutor(
                        folder,
                        new Sweep.SlurmOptions(List.of("worker"), WORDS.splitToList(options), tasks),
                        progress,
                        slurm.environment(environment),
                        millis -> {
                            assertThat(++pauses).as("looks at the queue").isLessThan(4 * PATIENCE);
                            meanwhile.run();
                        })
                .execute(RUNS);
    }

    private void complete(RunId run) {
        try {
            folder.save(run, new RunResult(List.of(), "", false, 0, null, folder.saveJobs(run, out -> out.write(0))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void finish() {
        RUNS.forEach(this::complete);
        slurm.answer("squeue", "");
    }

    private void finishLate() {
        if (pauses == PATIENCE) {
            finish();
        }
    }

    private String said() {
        return String.join("\n", notes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SBATCH_CLUSTERS=x                      | ''
            SLURM_CLUSTERS=x                       | ''
            SBATCH_CLUSTERS=y SLURM_CLUSTERS=x     | ''
            SBATCH_CLUSTERS=y                      | -M x
            SLURM_CLUSTERS=y,z                     | -Mx
            ''                                     | -vM x
            ''                                     | --clusters x
            ''                                     | --cluster=x
            ''                                     | -M y --clusters=x
            """)
    void everyClientReachesTheSameCluster(String variables, String options) throws Exception {
        sweep(variables, options);

        for (String client : StandInSlurm.CLIENTS) {
            assertThat(slurm.calls(client))
                    .isNotEmpty()
                    .allSatisfy(call -> assertThat(call)
                            .startsWith("--clusters=x ")
                            .containsOnlyOnce("--cluster")
                            .doesNotContain(" -M", " x "));
            assertThat(slurm.variables(client)).noneMatch(variable -> variable.contains("_CLUSTERS="));
        }
        assertThat(said()).contains("using the cluster x");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SLURM_CLUSTERS=all    | ''             | SLURM_CLUSTERS=all does not name one cluster
            SBATCH_CLUSTERS=x,y   | ''             | --sbatch=--clusters=NAME
            ''                    | -M x,y         | does not name one cluster
            ''                    | -M             | has no value
            ''                    | --array=%many  | --array=%4
            SBATCH_ARRAY_INX=1%   | ''             | SBATCH_ARRAY_INX=1% is not
            ''                    | --test-only    | would not submit
            ''                    | --wrap=true    | would not submit
            ''                    | --uid=bob      | your own
            ''                    | --hold short   | short is not an option
            ''                    | -p short : -n2 | : is not an option
            """)
    void refusesWhatCannotWorkBeforeCallingSlurm(String variables, String options, String message) {
        assertThatThrownBy(() -> sweep(variables, options))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
        assertThat(StandInSlurm.CLIENTS).allMatch(client -> slurm.calls(client).isEmpty());
    }

    @ParameterizedTest
    @CsvSource({
        "SBATCH_WAIT,''",
        "SBATCH_JOB_NAME,x",
        "SBATCH_OUTPUT,x",
        "SBATCH_ERROR,x",
        "SBATCH_INPUT,x",
        "SBATCH_ARRAY_INX,1-9",
        "SQUEUE_STATES,CD",
        "SCONTROL_FEDERATION,1"
    })
    void aHarmfulVariableIsSetAsideAloud(String name, String value) throws Exception {
        sweep(name + "=" + value, "");

        assertThat(notes).anyMatch(note -> note.startsWith("setting aside") && note.contains(name));
        for (String client : StandInSlurm.CLIENTS) {
            assertThat(slurm.variables(client)).isNotEmpty().noneMatch(variable -> variable.startsWith(name));
        }
    }

    @Test
    void aHarmfulOptionIsSetAsideAloudAndTheOthersPass() throws Exception {
        sweep("", "-J mine -p short --out=log -WH --quiet --time 5 --wait-all-nodes=1 --cluster-constraint=a");

        assertThat(slurm.calls("sbatch"))
                .singleElement()
                .asString()
                .contains("--parsable -p short -H --time 5 --wait-all-nodes=1 --cluster-constraint=a /");
        assertThat(said()).contains("aside --sbatch=-J --sbatch=mine", "--out=log", "-W", "--quiet");
    }

    @Test
    void benignVariablesCountAndAreNamed() throws Exception {
        sweep("SBATCH_ACCOUNT=lab SBATCH_PARTITION=short SBATCH_EXPORT=NONE LANG=it's", "");

        String[] benign = {"SBATCH_ACCOUNT=lab", "SBATCH_PARTITION=short", "SBATCH_EXPORT=NONE"};
        assertThat(slurm.variables("sbatch")).contains(benign);
        assertThat(said()).contains(benign);
        assertThat(folder.path().resolve("slurm/task.sh"))
                .as("the locale reaches a task that inherits nothing")
                .content()
                .contains("\nexport LC_ALL='it'\\''s'\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                     | --array=%4     | 0-3%4
            ''                     | --array=0-99%4 | 0-3%4
            ''                     | --arr 1,5-9:2%4| 0-3%4
            ''                     | -a %2          | 0-3%2
            ''                     | -Ha0-9%2       | 0-3%2
            SBATCH_ARRAY_INX=0-9%3 | ''             | 0-3%3
            SBATCH_ARRAY_INX=0-9%3 | -a%1           | 0-3%1
            ''                     | --array=0-99   | 0-3
            """)
    void keepsTheUsersThrottle(String variables, String options, String array) throws Exception {
        sweep(variables, options);

        assertThat(slurm.calls("sbatch"))
                .singleElement()
                .asString()
                .contains("--array=" + array + " ")
                .containsOnlyOnce("--arr")
                .doesNotContain(" -a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            AssocMaxSubmitJobLimit POLICY                               | each task counts
            QOSMaxSubmitJobPerUserLimit POLICY                          | each task counts
            MaxSubmitJobsPerAccount POLICY                              | each task counts
            QOSGrpSubmitJobsLimit POLICY                                | each task counts
            POLICY                                                      | --tasks N
            QOSMaxWallDurationPerJobLimit POLICY                        | --sbatch=--time=60
            QOSMaxMemoryPerJob POLICY                                   | --sbatch=--mem=4G
            QOSMinGRES POLICY                                           | --sbatch=--qos
            QOSMaxCpuPerJobLimit POLICY                                 | ask for less
            Invalid job array specification                             | --tasks N
            Resource temporarily unavailable                            | --tasks N
            Invalid account or account/partition combination specified  | --sbatch=--account
            Invalid qos specification                                   | --sbatch=--qos
            Invalid partition name specified                            | sinfo -s
            Requested time limit is invalid (missing or exceeds some limit) | --sbatch=--time=60
            Unable to contact slurm controller (connect failure)        | scontrol ping
            unrecognized option '--time 5'                              | a --sbatch of its own
            Please name your project                                    | what the site requires
            """)
    void aRefusalGetsItsOwnRemedy(String refusal, String remedy) {
        String message = refusal.replace("POLICY", POLICY);
        slurm.answer("sbatch", "", message, 1);

        assertThatThrownBy(() -> sweep("", "")).isInstanceOfSatisfying(InputException.class, e -> {
            assertThat(e.problem()).contains(message);
            assertThat(e.remedy()).contains(remedy);
        });
    }

    @Test
    void fewerTasksGetPastASubmitLimit() throws Exception {
        slurm.answer("sbatch", "", "AssocMaxSubmitJobLimit", 1);
        assertThatThrownBy(() -> sweep("", "")).hasMessageContaining("--tasks N");
        slurm.answer("sbatch", "8\n", "sbatch: a word from the site", 0);
        tasks = 2;

        sweep("", "");

        assertThat(slurm.calls("sbatch")).last().asString().contains("--array=0-1 ");
        assertThat(notes).contains("sbatch: a word from the site");
    }

    @Test
    void asksOnlyForTheUsersOwnJobs() throws Exception {
        sweep("SQUEUE_USERS=bob", "");

        assertThat(slurm.calls("squeue"))
                .isNotEmpty()
                .allMatch(call -> call.contains(" --user=" + System.getProperty("user.name") + " "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            PENDING|0|p   ; JobHeldUser                   ; release them with 'scontrol release 7'
            PENDING|0|p,q ; JobHeldAdmin                  ; ask an administrator
            PENDING|0|p   ; launch failed requeued held   ; check that the nodes are sound
            PENDING|0|p   ; BurstBufferOperation          ; scontrol release 7
            SPECIAL_EXIT|0|p ; JobHeldUser                ; scontrol release 7
            PENDING|1|p   ; PartitionTimeLimit            ; 'scancel 7', then repeat the command with a shorter --sbatch=--time
            PENDING|1|p   ; QOSMaxWallDurationPerJobLimit ; shorter --sbatch=--time
            PENDING|1|p   ; AssocMaxMemPerJob             ; smaller --sbatch=--mem
            PENDING|1|p   ; QOSMaxCpuPerJobLimit          ; asking for less
            PENDING|1|p   ; InvalidAccount                ; another --sbatch=--account
            PENDING|1|p,q ; DependencyNeverSatisfied      ; without that --sbatch=--dependency
            """)
    void stopsOnTasksThatCannotStart(String state, String reason, String remedy) {
        afterSubmission = "job:7|1:00:00|" + state + "|" + reason + "\n";
        meanwhile = () -> complete(RUNS.get(0));

        assertThatThrownBy(() -> sweep("", ""))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("job array 7", reason, "1 of 4 runs are done and kept", remedy);
        assertThat(RUNS).filteredOn(folder::hasResult).containsExactly(RUNS.get(0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            job:7|1:00:00|PENDING|0|p|JobHeldUser job:7|1:00:00|RUNNING|1|p|None ; JobHeldUser
            job:7|1:00:00|PENDING|1|p|QOSMaxJobsPerUserLimit             ; QOSMaxJobsPerUserLimit
            job:7|1:00:00|PENDING|1|p|PartitionDown                      ; PartitionDown
            job:7|1:00:00|PENDING|1|p,q|PartitionTimeLimit               ; PartitionTimeLimit
            """)
    void waitsWhileSomeTaskMayStillRunAndSaysWhyOnce(String queue, String reason) throws Exception {
        afterSubmission = queue.replace(' ', '\n');
        meanwhile = this::finishLate;

        sweep("", "");

        assertThat(said()).containsOnlyOnce("are waiting: " + reason);
        assertThat(folder.clearUnfinished(RUNS)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"00:59:00,true", "01:00:00,false", "UNLIMITED,false"})
    void withSeveralPartitionsATimeLimitIsFinalOnlyIfNoneAllowsIt(String maxTime, boolean stops) throws Exception {
        slurm.answer("scontrol", "MaxNodes=1 MaxTime=" + maxTime + " MinNodes=0\n");
        afterSubmission = "job:7|1:00:00|PENDING|1|p,q|PartitionTimeLimit\n";
        meanwhile = this::finishLate;

        if (stops) {
            assertThatThrownBy(() -> sweep("", "")).hasMessageContaining("cannot start: PartitionTimeLimit");
        } else {
            sweep("", "");
            assertThat(said()).contains("if that holds in all their partitions");
        }
    }

    private void stopOnAHold(String options) {
        afterSubmission = "CLUSTER: x\njob:7|1:00:00|PENDING|0|p|JobHeldUser\n";
        meanwhile = () -> complete(RUNS.get(0));
        assertThatThrownBy(() -> sweep("", options)).hasMessageContaining("JobHeldUser");
        afterSubmission = "job:8|1:00:00|RUNNING|1|p|None\n";
    }

    @Test
    void aReleasedArrayIsAwaitedOnItsOwnClusterAndNotSubmittedAgain() throws Exception {
        stopOnAHold("-M x");
        assertThatThrownBy(() -> sweep("", "")).hasMessageContaining("'scontrol --clusters=x release 7'");
        slurm.answer("squeue", "job:7|1:00:00|PENDING|1|p|Priority\n");
        meanwhile = this::finishLate;

        sweep("SBATCH_CLUSTERS=y", "");

        assertThat(slurm.calls("sbatch")).hasSize(1);
        assertThat(slurm.calls("squeue")).allMatch(call -> call.startsWith("--clusters=x "));
        assertThat(folder.clearUnfinished(RUNS)).isEmpty();
    }

    @Test
    void afterACancellationOnlyWhatIsMissingIsSubmitted() throws Exception {
        stopOnAHold("");
        slurm.answer("squeue", "");
        meanwhile = this::finish;

        sweep("", "");

        assertThat(slurm.calls("sbatch")).hasSize(2).last().asString().contains("--array=1-3 ");
        assertThat(folder.clearUnfinished(RUNS)).isEmpty();
    }

    @Test
    void followsAJobThatTheSiteSendsElsewhere() throws Exception {
        slurm.answer("sbatch", "Welcome\n7;far\n");

        sweep("", "");

        assertThat(slurm.calls("squeue")).last().asString().startsWith("--clusters=far ");
    }

    @Test
    void theTasksOfAnArrayShareOutEveryRunOnce() {
        assertThat(IntStream.range(0, 3).boxed().flatMap(task -> SlurmExecutor.part(RUNS, task, 3).stream()))
                .containsExactlyInAnyOrderElementsOf(RUNS);
        assertThat(SlurmExecutor.ranges(new int[] {0, 1, 2, 5, 7, 8})).isEqualTo("0-2,5,7-8");
    }
}
