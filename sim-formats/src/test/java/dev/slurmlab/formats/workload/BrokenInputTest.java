package dev.slurmlab.formats.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokenInputTest {
    private static final List<String> SHRAPNEL = List.of(
            "|",
            ",",
            ";",
            "\n",
            "\"",
            "'",
            "-",
            "-1",
            "=",
            ":",
            "[",
            "]",
            "{",
            "}",
            " ",
            "\0",
            "é",
            ".",
            "_",
            "+",
            "%",
            "1e999",
            "2147483647",
            "4294967296",
            "99999999999",
            "9223372036854775807",
            "99999999999999999999",
            "null");
    private static final Pattern TOKEN = Pattern.compile("\\w+");

    @Property(seed = "1", tries = 1200)
    void mangledInputGivesAWorkloadOrAPlacedError(@ForAll Random random) throws IOException {
        List<String> samples = AsSavedTest.samples().toList();
        int choice = random.nextInt(samples.size() + 2);
        byte[] bytes = choice < samples.size()
                ? samples.get(choice).getBytes(StandardCharsets.UTF_8)
                : choice == samples.size() ? trace() : AsSavedTest.gzip(Sample.EXPORT);
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        for (int edits = 1 + random.nextInt(3); edits > 0 && !text.isEmpty(); edits--) {
            text = mangle(text, random);
        }
        Sample sample;
        try {
            sample = Sample.of(text.getBytes(StandardCharsets.ISO_8859_1));
        } catch (InputException e) {
            assertThat(e.location().source()).as(text).isEqualTo("w");
            return;
        }
        // What was accepted must survive being stored with a run.
        byte[] stored = sample.events().getBytes(StandardCharsets.UTF_8);
        assertThat(Sample.unplaced(Workloads.readEvents("w", () -> new ByteArrayInputStream(stored))))
                .as(text)
                .isEqualTo(Sample.unplaced(sample.workload()))
                .isSortedAccordingTo(Comparator.comparingLong(WorkloadEvent::time));
    }

    @Test
    void readsABinaryTrace() {
        assertThat(Sample.of(trace()).events())
                .isEqualTo("# origin=1500000000\n-dt 0 -e submit_batch_job | -jid 1001 -sim-walltime 90 -cancel-in 7"
                        + " --uid=ann -A lab -q q -p p -t 5 -d afterok:9 -n 4 -c 2 --ntasks-per-node=2"
                        + " --mem-per-cpu=500 --gres=gpu:1 -C ib --exclusive pseudo.job\n");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            -dt 0 -e sbatch | -J => a => limit of 4 MiB
            -dt 0 -e sbatch |~ => ~ => limit of 16 MiB
            ; => ; ..............~ => limit of 16 MiB
            submit,runtime~0,"a => bcdefghijk~ => limit of 4 MiB
            JobID|Submit|Elapsed|NCPUS|JobName~1|1700000000|5|1|a => bcdefghijk~ => limit of 4 MiB
            {"jobs": [{"name": " => a => limit of 4 MiB
            {"jobs": [{"time": => [ => JSON
            """)
    void inputPastTheLimitsIsRefused(String beginning, String repeated, String cause) {
        byte[] start = beginning.replace('~', '\n').getBytes(StandardCharsets.UTF_8);
        byte[] chunk = repeated.replace('~', '\n').repeat(4096).getBytes(StandardCharsets.UTF_8);
        TextFile huge = TextFile.ofStream(
                "w",
                () -> new SequenceInputStream(
                        com.google.common.collect.Iterators.asEnumeration(Stream.iterate(start, bytes -> chunk)
                                .limit(5000)
                                .map(ByteArrayInputStream::new)
                                .iterator())));
        assertThatThrownBy(() -> Workloads.read(huge, ReadOptions.of(ZoneOffset.UTC, Warnings.IGNORE)))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("w:")
                .hasMessageContaining(cause);
    }

    private static String mangle(String text, Random random) {
        int from = random.nextInt(text.length());
        int to = Math.min(text.length(), from + random.nextInt(12));
        String piece = SHRAPNEL.get(random.nextInt(SHRAPNEL.size()));
        Matcher token = TOKEN.matcher(text);
        return switch (random.nextInt(8)) {
            case 0 -> text.substring(0, from);
            case 1 -> text.substring(0, from) + text.substring(to);
            case 2 -> text.substring(0, to) + text.substring(from);
            case 3 -> text.substring(0, from) + (char) random.nextInt(256) + text.substring(from + 1);
            case 4 -> text.substring(0, from) + piece + text.substring(from);
            default -> token.find(from) ? text.substring(0, token.start()) + piece + text.substring(token.end()) : text;
        };
    }

    private static byte[] trace() {
        ByteBuffer bytes = ByteBuffer.allocate(200).order(ByteOrder.LITTLE_ENDIAN);
        List<Object> fields = List.of(
                1001,
                "ann",
                1_500_000_000L,
                90,
                5,
                4,
                "q",
                "p",
                "lab",
                2,
                2,
                "",
                "afterok:9",
                Long.MIN_VALUE + 500,
                "ib",
                "gpu:1",
                0,
                1_500_000_007L);
        for (Object field : fields) {
            if (field instanceof String text) {
                bytes.putInt(text.length()).put(text.getBytes(StandardCharsets.UTF_8));
            } else if (field instanceof Long number) {
                bytes.putLong(number);
            } else {
                bytes.putInt((Integer) field);
            }
        }
        return Arrays.copyOf(bytes.array(), bytes.position());
    }
}
