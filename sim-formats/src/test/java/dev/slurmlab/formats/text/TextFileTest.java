package dev.slurmlab.formats.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.InputException;
import dev.slurmlab.formats.internal.rows.Cells;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFileTest {
    private static final Charset WINDOWS = Charset.forName("windows-1252");
    private static final String ROW = "1|ann|1740988800|1740988860|COMPLETED|";

    @TempDir
    Path folder;

    private TextFile file(byte[] bytes) throws IOException {
        return TextFile.of(Files.write(folder.resolve("f"), bytes));
    }

    private static byte[] packed(String format, String... parts) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (String part : parts) {
            try (OutputStream out = new CompressorStreamFactory().createCompressorOutputStream(format, bytes)) {
                out.write(part.getBytes(WINDOWS));
            }
        }
        return bytes.toByteArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "bzip2", "xz", "zstd"})
    void unpacksJoinedStreamsAndRefusesCutOnes(String format) throws IOException {
        assertThat(file(packed(format, "one\n", "Bob’s €5\n")).readLines()).containsExactly("one", "Bob’s €5");
        byte[] bytes = packed(format, (ROW + "\n").repeat(100));
        for (int length : List.of(12, bytes.length - 6)) {
            TextFile cut = file(Arrays.copyOf(bytes, length));
            assertThatThrownBy(cut::text).isInstanceOf(InputException.class).hasMessageContaining("copied whole");
        }
    }

    @Test
    void refusesASpreadsheet() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry("xl/workbook.xml"));
        }
        assertThatThrownBy(file(bytes.toByteArray())::text).hasMessageContaining("save the sheet as CSV");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "windows-1252"})
    void decodesWhatFirstComesLate(String charset) throws IOException {
        String plain = (ROW + "a~{b~}\n").repeat(20_000);
        for (int length : List.of(0, 32_766, 32_767, 32_768, plain.length())) {
            String text = plain.substring(0, length) + "Bob’s €5\n" + plain + "café\n";
            assertThat(file(text.getBytes(Charset.forName(charset))).text()).isEqualTo(text);
        }
    }

    @Test
    void aStrayByteTakesNoDelimiterOrLineEndWithIt() throws IOException {
        for (char stray = 0x80; stray <= 0xFF; stray++) {
            for (String name : List.of("run" + stray, stray + "", "\u00C3\u00A9" + stray, "\u00E6" + stray)) {
                for (int rows : List.of(1, 40)) {
                    String text = (ROW + name + "|n3\n" + ROW + "a|" + name + "\n").repeat(rows);
                    assertThat(file(text.getBytes(StandardCharsets.ISO_8859_1))
                                    .text()
                                    .replaceAll("[^|\n]", ""))
                            .as("%x in %s, %d rows", (int) stray, name, rows)
                            .isEqualTo(text.replaceAll("[^|\n]", ""));
                }
            }
        }
    }

    @Test
    void colourCodesDoNotHideUtf8() throws IOException {
        String text = ROW + "\033[32mJosé\033[0m\n";
        assertThat(file(text.getBytes(StandardCharsets.UTF_8)).text()).isEqualTo(text);
    }

    @Test
    void aNamedEncodingLeavesPlainFilesAlone() throws IOException {
        InputFiles files = new InputFiles(Optional.of(StandardCharsets.UTF_16LE));
        Path plain = Files.writeString(folder.resolve("plain"), "a=b\n");
        Path wide = Files.writeString(folder.resolve("wide"), "c=d\n", StandardCharsets.UTF_16LE);
        assertThat(files.open(plain).text() + files.open(wide).text()).isEqualTo("a=b\nc=d\n");
    }

    @Test
    void fixedWidthsCountBytesOrCharacters() {
        int[] starts = {0, 6, 10};
        for (String line : List.of("Jos\u00e9 123 x", "Jos\u00e9  123 x")) {
            assertThat(Cells.atWidths(line, starts)).map(String::strip).containsExactly("Jos\u00e9", "123", "x");
        }
    }
}
