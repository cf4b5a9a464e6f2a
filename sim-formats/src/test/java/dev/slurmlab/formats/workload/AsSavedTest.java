package dev.slurmlab.formats.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.formats.text.InputFiles;
import dev.slurmlab.formats.text.ReadOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them give the same workload as clean ones. */
class AsSavedTest {
    private static final String DATE = "(\\d{4})-(\\d\\d)-(\\d\\d)T([\\d:]{8})";

    static Stream<String> samples() {
        return Stream.of(
                Sample.EVENTS, Sample.SWF, Sample.CSV, Sample.EXPORT, Sample.JOBCOMP, Sample.JSON, Sample.FIXED);
    }

    @ParameterizedTest
    @MethodSource("samples")
    void encodingsAndLineEndsDoNotMatter(String text, @TempDir Path folder) throws IOException {
        String clean = Sample.of(text).events();
        for (String charset : List.of("UTF-16", "x-UTF-16LE-BOM", "X-UTF-32LE-BOM", "ISO-8859-1")) {
            assertThat(events(folder, text.getBytes(Charset.forName(charset)), Optional.empty()))
                    .as(charset)
                    .isEqualTo(clean);
        }
        for (Charset unmarked : List.of(StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
            assertThat(events(folder, text.getBytes(unmarked), Optional.of(unmarked)))
                    .isEqualTo(clean);
            assertThatThrownBy(() -> events(folder, text.getBytes(unmarked), Optional.empty()))
                    .hasMessageContaining("--encoding UTF-16LE");
        }
        for (String saved : List.of(
                "\uFEFF" + text,
                text.replace("\n", "\r\n"),
                text.replace("\n", "\r"),
                text.replace("\n", "\n\n"),
                text.strip())) {
            assertThat(events(folder, saved.getBytes(StandardCharsets.UTF_8), Optional.empty()))
                    .as(saved)
                    .isEqualTo(clean);
        }
        assertThat(Sample.of(gzip(text)).events()).isEqualTo(clean);
    }

    private static String events(Path folder, byte[] bytes, Optional<Charset> encoding) throws IOException {
        ReadOptions options = ReadOptions.of(ZoneOffset.UTC, Warnings.IGNORE).withFiles(new InputFiles(encoding));
        return new Sample(Workloads.read(Files.write(folder.resolve("w"), bytes), options), List.of()).events();
    }

    static Stream<String> exports() {
        String export = Sample.EXPORT;
        List<String> lines = export.lines().toList();
        return Stream.of(
                export.replace("\n", "|\n"),
                export.replace("|", "^|^"),
                export.replace("|", ";"),
                export.replace("|", "| "),
                export.replace("|", ","),
                export.replace("|", "\t"),
                export.replace("|", "\",\"").replaceAll("(?m)^(.+)$", "\"$1\""),
                export.replace(lines.get(0), lines.get(0).toUpperCase(Locale.ROOT))
                        .replace("FAILED", "failed"),
                "Jobs of March: sacct -P -o JobID,JobIDRaw,User\n\n" + export + "|||||||||||||||||\n",
                String.join("\n", lines.get(0), lines.get(2), lines.get(1)),
                export.replaceAll(DATE, "$1-$2-$3 $4.000"),
                export.replaceAll(DATE, "$1/$2/$3 $4+00:00"),
                export.replaceAll(DATE, "$3/$2/$1 $4"),
                export.replaceAll(DATE, "$2/$3/25 $4 AM"),
                export.replaceAll(DATE, "$3.$2.$1 $4"),
                export.replaceAll(DATE, "$3-Mar-$1 $4"),
                export.replaceAll(DATE, "Mon Mar $3 $4 $1"));
    }

    @ParameterizedTest
    @MethodSource("exports")
    void anExportMayBeLaidOutInManyWays(String saved) {
        assertThat(Sample.of(saved).events())
                .isEqualTo(Sample.strict(Sample.EXPORT).events());
    }

    @ParameterizedTest
    @ValueSource(strings = {"|", "^|^", "@@", ";"})
    void fieldsStandInForAHeader(String delimiter) {
        String[] parts = Sample.EXPORT.split("\n", 2);
        byte[] rows = parts[1].replace("|", delimiter).getBytes(StandardCharsets.UTF_8);
        assertThat(Sample.of(rows, ZoneOffset.UTC, List.of(parts[0].split("\\|", -1)), true)
                        .events())
                .isEqualTo(Sample.of(Sample.EXPORT).events());
    }

    @Test
    void dayAndMonthThatCannotBeToldApartAreRefused() {
        String export = Sample.EXPORT.replace("-14T", "-04T").replaceAll(DATE, "$3/$2/$1 $4");
        assertThatThrownBy(() -> Sample.of(export))
                .hasMessageStartingWith("w:3: ")
                .hasMessageContaining("day and month");
    }

    @Test
    void noBreakSpacesPartTheWordsOfAnEventUnlessQuoted() {
        String clean = "-dt 0 -e submit_batch_job | -n 2 -J 'a\u00A0b'\n";
        assertThat(Sample.of(clean.replace(" ", "\u00A0 ")).events())
                .isEqualTo(Sample.of(clean).events())
                .contains("a\u00A0b");
    }

    @Test
    void anExportOfNothingButStepsSaysSo() {
        assertThatThrownBy(() -> Sample.of("JobID|Submit|Elapsed|NCPUS\n12.0|2025-03-14T08:00:00|00:01:00|1\n"))
                .hasMessageStartingWith("w:2: every row is a job step");
    }

    static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream packed = new GZIPOutputStream(bytes)) {
            packed.write(text.getBytes(StandardCharsets.UTF_8));
        }
        return bytes.toByteArray();
    }
}
