package dev.slurmlab.analysis.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.formats.output.TextTable;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class PageTest {
    @Test
    void textStaysTextEverywhere() {
        String name = "</script><b>\"";
        String html = new Page(name, name)
                .section(name)
                .text(name)
                .note(name)
                .figures(List.of(new Page.Figure(name, name, name)))
                .foldedTable(name, TextTable.of(name).row(name))
                .chart(Chart.ofRows(name, List.of(name), Axis.number(name)).bars(name, new double[] {1}))
                .html();

        assertThat(html.contains("<b>")).isFalse();
        assertThat(html.split("</script>", -1)).hasSize(4);
    }

    @Test
    void durationsTakeTheUnitOfTheLargest() {
        Chart chart = Chart.ofRows("", List.of("a", "b", "c"), Axis.duration("Wait"))
                .bars("mean", new double[] {1800, 36_000, Double.NaN});

        assertThat(chart.option().toString()).contains("Wait (hours)", "[0.5,10,null]");
    }

    @Test
    void timesAreShownInTheGivenZone() {
        Chart chart = Chart.of("", Axis.time(ZoneOffset.ofHours(2)), Axis.share("CPUs"))
                .line("used", new double[] {0}, new double[] {0.25});

        assertThat(chart.option().toString()).contains("[[7200000,25]]");
    }
}
