package dev.slurmlab.formats.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.formats.internal.forms.WorkloadForms;
import dev.slurmlab.formats.internal.swf.SwfHeader;
import dev.slurmlab.formats.text.TextFile;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablesTest {
    @Test
    void swfFollowsTheDefaults() {
        Sample sample = Sample.strict(Sample.SWF);
        assertThat(sample.events().lines())
                .containsExactly(
                        "# origin=1000000000",
                        "-dt 10 -e submit_batch_job | -jid 1 -sim-walltime 100 -sim-ran 15 115 --uid=user3 -J app9 -A group4"
                                + " -t 10 -n 16 --mem-per-cpu=3 pseudo.job",
                        "-dt 20 -e submit_batch_job | -jid 2 -sim-walltime 50 -sim-exit 1 --uid=user3 -d afterany:1 -n 4 pseudo.job");
        assertThat(WorkloadForms.swfHeader(TextFile.ofText("w", Sample.SWF)))
                .contains(new SwfHeader("", 4, 64, OptionalLong.of(1_000_000_000), false));
    }

    @Test
    void swfCountsWhatItDropsUnlessStrict() {
        String log = Sample.SWF + "3 30 -1 -1 4 -1 -1 -1 -1 -1 5 3 -1 -1 1 1 -1 -1\n".repeat(2);
        assertThat(Sample.of(log).warnings())
                .containsExactly("w:6: the record has no run time; such rows are left out (2 rows, the first here)");
        assertThatThrownBy(() -> Sample.strict(log)).hasMessageStartingWith("w:6: the record has no run time");
        assertThatThrownBy(() -> Sample.of(Sample.SWF + "3 30 5\n"))
                .hasMessageStartingWith("w:6: the record has 3 fields");
    }

    @Test
    void csvTakesDatesDurationsAndOptions() {
        Sample sample = Sample.strict(Sample.CSV);
        assertThat(sample.workload().origin()).hasValue(1_740_988_800);
        assertThat(sample.options(0)).isEqualTo("--uid=ann -J 'José' -t 120 -n 8 --mem=4096 --exclusive");
        assertThat(sample.options(1)).isEqualTo("--uid=bob -J 'a, b' -t 30 --nice=5 -n 16");
        assertThat(sample.job(1).runTime()).isEqualTo(1200);
        assertThat(Sample.strict("Submit;Run time;Nodes\n0:10:00;7,5;2.0\n").events())
                .startsWith("-dt 600 -e submit_batch_job | -sim-walltime 8 --uid=user -N 2 ");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            submit;runtime/0;1,200 => w:2: the time '1,200' is ambiguous
            submit;runtime;mem/0;5;4.000 => w:2: --mem '4.000' is ambiguous
            submit,runtime/45719.333333,5 => spreadsheet
            submit,runtime/0,5/2025-03-03,5 => w:3: '2025-03-03' is not written like
            submit,runtime/0, => w:2: the row has no runtime
            submit,runtime/0,5,6 => w:2: the row has 3 cells
            submit,user,cpus,time_limit/0,ann,1,5 => w:1: the table lacks the column 'runtime'
            """)
    void csvRefusesWhatItCannotBeSureOf(String table, String cause) {
        assertThatThrownBy(() -> Sample.of(table.replace('/', '\n'))).hasMessageContaining(cause);
    }

    @Test
    void readsTheUbSimulatorsCsv() {
        Sample sample = Sample.strict("""
                "","sim_job_id","sim_submit_ts","sim_duration","sim_username","sim_req_mem","sim_req_mem_per_cpu","sim_shared","sim_cancelled_ts"
                "1",7,1483246935,10,"ann",2800,1,0,1483246940
                "2",8,1483246936,10,"ann",NA,0,1,0
                """);
        assertThat(sample.options(0)).isEqualTo("--uid=ann --mem-per-cpu=2800 --exclusive");
        assertThat(sample.job(0).cancelAfter()).hasValue(5);
        assertThat(sample.options(1)).isEqualTo("--uid=ann");
    }
}
