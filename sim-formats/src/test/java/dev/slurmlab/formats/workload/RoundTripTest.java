package dev.slurmlab.formats.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.JobRequest.Flag;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.csv.CsvWriter;
import dev.slurmlab.formats.internal.events.Losses;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.internal.swf.SwfWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RoundTripTest {
    private static final List<String> TEXTS = List.of(
            "a", "jobid_5", "a b", "it's", "\"q\"", "#x", "-n", ":", "l1\nl2\r", "\\n", "$'x'", "é|;,", "=1+1", " ");

    @Property(seed = "1", tries = 300)
    void eventsHoldEveryField(@ForAll long seed) throws ReflectiveOperationException {
        Random random = new Random(seed);
        List<WorkloadEvent> events = List.of(submission(random));
        OptionalLong origin = random.nextBoolean() ? OptionalLong.of(1_700_000_000) : OptionalLong.empty();
        StringWriter text = new StringWriter();
        Workloads.writeEvents(
                new Workload() {
                    @Override
                    public Stream<WorkloadEvent> events() {
                        return events.stream();
                    }

                    @Override
                    public OptionalLong origin() {
                        return origin;
                    }
                },
                text);
        byte[] bytes = text.toString().getBytes(StandardCharsets.UTF_8);
        Workload read = Workloads.readEvents("w", () -> new ByteArrayInputStream(bytes));
        assertThat(Sample.unplaced(read)).as(text.toString()).isEqualTo(events);
        assertThat(read.origin()).isEqualTo(origin);
    }

    @Test
    void csvHoldsEveryJobAndGuardsFormulas() throws IOException {
        Sample source = Sample.of(Sample.EVENTS + """
                -dt 20 -e sbatch | --uid=ann -J '=1+1' -sim-state OOM -sim-exit 3 -sim-ran 25 99 -sim-nodes n[1,3] -N 2-3
                -dt 21 -e sbatch | --uid=ann -J $' two\\nlines' -cancel-in 0 -t 1:30 -C a
                -dt 22 -e sbatch | --uid=ann -J NA -jid 9
                """);
        List<String> losses = new ArrayList<>();
        Tally tally = new Tally(false, (where, message) -> losses.add(message));
        StringWriter csv = new StringWriter();
        CsvWriter.write(source.workload(), csv, new Losses("CSV", true, tally));
        tally.report();
        assertThat(csv.toString()).contains(",'=1+1,").doesNotContain(",--");
        assertThat(losses).singleElement().asString().contains("scontrol and scancel", "2 rows");
        assertThat(Sample.strict(csv.toString()).events())
                .isEqualTo(source.events().replaceAll(".* -e sc.*\n", ""));
    }

    @Test
    void swfHoldsItsOwnJobsAndNamesWhatElseItLoses() throws IOException {
        StringWriter swf = new StringWriter();
        SwfWriter.write(
                Sample.of(Sample.SWF).workload(),
                Optional.empty(),
                swf,
                new Losses("SWF", false, new Tally(true, Warnings.IGNORE)));
        assertThat(Sample.of(swf.toString()).events())
                .isEqualTo(Sample.of(Sample.SWF).events());

        List<String> losses = new ArrayList<>();
        Tally tally = new Tally(false, (where, message) -> losses.add(message));
        SwfWriter.write(
                Sample.of(Sample.EVENTS).workload(),
                Optional.empty(),
                new StringWriter(),
                new Losses("SWF", true, tally));
        tally.report();
        assertThat(String.join("\n", losses))
                .contains("--gres", "--constraint", "--array", "heterogeneous", "scontrol", "names");
    }

    private static Submission submission(Random random) throws ReflectiveOperationException {
        List<JobRequest> components = new ArrayList<>();
        while (random.nextInt(3) == 0) {
            components.add(request(random));
        }
        List<JobState> ends =
                Arrays.stream(JobState.values()).filter(JobState::isEnded).toList();
        return Submission.builder(random.nextInt(1000), request(random), random.nextInt(5) - 1)
                .components(components)
                .label(random.nextInt(7))
                .endState(pick(random, ends))
                .exitCode(random.nextInt(3))
                .cancelAfter(random.nextBoolean() ? OptionalLong.of(random.nextInt(3)) : OptionalLong.empty())
                .recorded(Optional.of(
                                new Submission.Recorded(random.nextInt(9) - 4, 99, pick(random, List.of("", "n[1-2]"))))
                        .filter(recorded -> random.nextBoolean()))
                .build();
    }

    /** Sets fields by reflection, so that one added to the request fails here until it is written. */
    private static JobRequest request(Random random) throws ReflectiveOperationException {
        JobRequest.Builder builder = JobRequest.builder("u");
        Method[] setters = JobRequest.Builder.class.getDeclaredMethods();
        Arrays.sort(setters, Comparator.comparing(Method::toString));
        for (Method setter : setters) {
            if (setter.getParameterCount() == 1
                    && Modifier.isAbstract(setter.getModifiers())
                    && random.nextInt(3) == 0) {
                setter.invoke(builder, value(setter, random));
            }
        }
        JobRequest request = builder.build();
        if (!request.nodeCounts().isEmpty()) {
            return builder.minNodes(1).maxNodes(4).build();
        }
        return request.maxNodes() == 0
                ? request
                : builder.maxNodes(Math.max(request.minNodes(), request.maxNodes()))
                        .build();
    }

    private static Object value(Method setter, Random random) {
        Class<?> type = setter.getParameterTypes()[0];
        if (type == String.class) {
            return pick(random, TEXTS);
        } else if (type == int.class) {
            return random.nextInt(5) - (setter.getName().equals("nice") ? 2 : 0);
        } else if (type == long.class) {
            return pick(
                    random,
                    List.of(1L, 60L, 90L, 200_000L, setter.getName().equals("timeLimit") ? Durations.UNLIMITED : 0L));
        } else if (type == OptionalLong.class) {
            return OptionalLong.of(random.nextInt(2));
        } else if (type.isEnum()) {
            return pick(random, List.of(type.getEnumConstants()));
        }
        Object item = ((ParameterizedType) setter.getGenericParameterTypes()[0]).getActualTypeArguments()[0];
        if (item == Integer.class) {
            return List.of(1, 2, 4);
        } else if (item == Flag.class) {
            return EnumSet.of(pick(random, List.of(Flag.values())));
        }
        return item == Gres.class
                ? List.of(new Gres("gpu", pick(random, List.of("", "2080")), 2), new Gres("nic", "", random.nextInt(2)))
                : List.of("p", "q r");
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
