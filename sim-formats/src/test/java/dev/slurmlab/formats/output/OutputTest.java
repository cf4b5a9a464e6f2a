package dev.slurmlab.formats.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputTest {
    public record Row(String userName, double meanWaitS) {}

    @Test
    void jsonKeepsOrderAndHasNoMarkupOrNaN() {
        Json json = Json.object().put("z", 2.0).put("a", List.of(new Row("</script>", Double.NaN)));

        assertThat(Json.compact(json))
                .isEqualTo("{\"z\":2,\"a\":[{\"user_name\":\"\\u003c/script\\u003e\",\"mean_wait_s\":null}]}");
    }

    @Test
    void csvDefusesFormulasButNotNumbers() {
        StringWriter text = new StringWriter();
        try (Csv csv = new Csv(text)) {
            csv.row("=1+1", " @x", "-2+3", "-2", -2.5, 1e10, Double.NaN, null, "a,b");
        }

        assertThat(text).hasToString("'=1+1,' @x,'-2+3,-2,-2.5,10000000000,,,\"a,b\"\n");
    }

    @Test
    void tablesAlignFiguresRightAndHideControlCharacters() {
        assertThat(TextTable.of("User", "Jobs", "Note").row("a\033b", 7, "x").row("carol", 12, ""))
                .hasToString("User   Jobs  Note\na?b       7  x\ncarol    12\n");
    }

    @ParameterizedTest
    @CsvSource({"0,0s", "59.6,1m 00s", "3599,59m 59s", "12301,3h 25m", "86399,1d 00h", "-90,-1m 30s", "NaN,-"})
    void durationsShowTwoUnits(double seconds, String text) {
        assertThat(Figures.duration(seconds)).isEqualTo(text);
    }

    @Test
    void numbersAreGrouped() {
        assertThat(Figures.decimal(-1234567.891, 2)).isEqualTo("-1,234,567.89");
        assertThat(Figures.count(999)).isEqualTo("999");
        assertThat(Figures.percent(-0.00001)).isEqualTo("0.0%");
    }
}
