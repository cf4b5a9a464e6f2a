package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.slurmlab.api.Durations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The simulated scenario, asked what real Slurm was asked, at the same moments. */
class RecordedClientsTest {
    private static final long FIRST_EVENT = 1_740_988_800;

    /** For each recording, the seconds from its controller being ready to its first event. */
    private static final Map<String, Integer> LEAD =
            new TreeMap<>(Map.of("22.05", 110, "26.05", 120, "22.05-clients", 114));

    private static final List<String> COMMANDS = List.of("squeue", "sinfo", "sprio", "sshare", "sdiag", "scontrol");

    /** Facts about the host, the job's files and the controller's own speed, which are taken out of both sides. */
    private static final Pattern HOST_FACTS = Pattern.compile(String.join(
            "|",
            "(Arch|CPULoad|FreeMem|NodeAddr|NodeHostName|Port|Version|BootTime|SlurmdStartTime|SLUID)=\\S+ ?",
            "(AllocNode:Sid|Command|WorkDir)=\\S+",
            "(\\n   )?OS=.*?1980 ( (?=RealMemory))?",
            "SubmitLine=.*?(?= WorkDir=|\\n)",
            "(?<=Server thread count:|(Last|Max|Mean) cycle:|gettimeofday\\(\\):) +\\d+",
            "\\t.*ave_time.*\\n",
            "(?<=Job states ts:).*"));

    /** Which cores and GPUs a job has, and when the main scheduler last passed over it, are not simulated. */
    private static final Pattern NOT_SIMULATED = Pattern.compile(
            "(?<=IDX:)[^)]+|(?<=CPU_IDs=)(0-1|N/A)|(?<=LastSchedEval=)\\S+(?= Scheduler=Main\\n.*\\n.*\\n   NodeList=\\n)");

    private static final Pattern FIGURE = Pattern.compile("(?:\\d+-(?=\\d\\d:))?\\d+(?::\\d\\d){1,2}|\\d+(?:\\.\\d+)?");
    private static final int JITTER_SECONDS = 3;

    /**
     * In this recording job 1002 started just before the priority refresh of its second, and here just after it. That
     * changes its priority, and so its place among the completed jobs.
     */
    private static final String RACED = "22.05/";

    @TempDir
    static Path scratch;

    @BeforeAll
    static void simulateEachRecording() {
        LEAD.forEach((name, lead) -> Cli.ok(
                "run",
                RecordedCommand.FOLDER,
                "--out",
                scratch.resolve(name),
                "--set",
                "SlurmVersion=" + name.substring(0, 5),
                "--set",
                "TimeStart=" + (FIRST_EVENT - lead),
                "--set",
                "SecondsBeforeFirstJob=" + lead));
    }

    static Stream<RecordedCommand> commands() {
        return LEAD.keySet().stream()
                .flatMap(name -> COMMANDS.stream().flatMap(command -> RecordedCommand.all(name, command).stream()));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void answersAsSlurmDid(RecordedCommand command) throws IOException {
        Path file = RecordedCommand.FOLDER.resolve(command.name() + ".txt");
        List<String> stamp =
                Splitter.on(' ').splitToList(Files.readAllLines(file).get(0));
        Path run = scratch.resolve(Splitter.on('/').splitToList(command.name()).get(0));
        Cli ours = Cli.run(Stream.concat(command.words().stream(), Stream.of("--run", run, "--at", stamp.get(1)))
                .toArray());

        if (!stamp.get(2).equals("exit=0")) {
            assertThat(ours.exit()).isEqualTo(2);
            assertThat(ours.err())
                    .startsWith(command.output().lines().findFirst().orElseThrow());
            return;
        }
        assertThat(ours.err()).isEmpty();
        String expected = comparable(command, command.output());
        String actual = comparable(command, ours.out());
        assertThat(actual.replaceAll("\\d", "9")).as("layout and words").isEqualTo(expected.replaceAll("\\d", "9"));
        Iterator<String> lines = actual.lines().iterator();
        expected.lines().forEach(line -> compareFigures(command, line, lines.next()));
    }

    private static String comparable(RecordedCommand command, String output) {
        if (command.name().equals(RACED + "squeue-all-states")) {
            return output.lines().sorted(Comparator.comparing(String::strip)).collect(Collectors.joining("\n"));
        }
        String files =
                output.replaceAll("/run/cluster/home[^|\\s]*", "(null)").replaceFirst("Total cycles", "Main cycles");
        return NOT_SIMULATED.matcher(HOST_FACTS.matcher(files).replaceAll("")).replaceAll("");
    }

    private static void compareFigures(RecordedCommand command, String expected, String actual) {
        Matcher real = FIGURE.matcher(expected);
        Matcher ours = FIGURE.matcher(actual);
        while (real.find() && ours.find()) {
            double value = valueOf(real.group());
            double slack = slack(command, expected.substring(0, real.start()), real.group(), value);
            assertThat(valueOf(ours.group())).as("%s%n%s", expected, actual).isBetween(value - slack, value + slack);
        }
    }

    private static double valueOf(String figure) {
        return figure.contains(":") ? (double) Durations.parse(figure) : Double.parseDouble(figure);
    }

    /** Only times, and figures that are sums over time, may differ. */
    private static double slack(RecordedCommand command, String before, String figure, double value) {
        if (figure.contains(":") || before.endsWith("SecsPreSuspend=") || before.endsWith(" (")) {
            return JITTER_SECONDS;
        }
        if (command.words().get(0).equals("sshare")) {
            return value * 0.02;
        }
        // Slurm's main passes also follow node registrations and other remote calls.
        if (before.equals("\tCycles per minute: ")) {
            return 1;
        }
        if (before.equals("\tMain cycles: ") || before.equals("\tEnd of job queue:")) {
            return 2;
        }
        return command.name().equals(RACED + "scontrol-job") && before.endsWith("Priority=") && value == 5364
                ? 3000
                : 0;
    }
}
