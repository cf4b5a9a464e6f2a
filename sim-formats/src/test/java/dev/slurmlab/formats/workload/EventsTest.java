package dev.slurmlab.formats.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.sbatch.Sbatch;
import dev.slurmlab.formats.sbatch.SbatchOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventsTest {
    private static Sample submit(String words) {
        return Sample.of("-dt 0 -e submit_batch_job | --uid=u " + words);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            -n4 -c 2 -N2-4 => -N 2-4 -n 4 -c 2
            --ntasks 4 --part=a,b --cpus-per-t=2 => -p a,b -n 4 -c 2
            -HOs -t 1-2 => -t 1560 --oversubscribe --overcommit --hold
            -t 5:30 --time-min 2 => -t 00:05:30 --time-min=2
            -t 0 --nice => -t UNLIMITED --nice=100
            --gres=gpu:2 --gres=gpu:1,nic => --gres=gpu:1,nic:1
            --gres=nic:2 --gpus-per-node=a100:4 => --gres=nic:2,gpu:a100:4
            -G 8 --mem-per-gpu=2G => --mem-per-gpu=2048 --gpus=8
            --tres-per-task=cpu=4,gres/gpu:v100=1 => -c 4 --gpus-per-task=v100:1
            --mem-per-cpu=0 --exclusive= => --mem=0 --exclusive
            -B 2:4 --hint=nomultithread => --threads-per-core=1 --sockets-per-node=2 --cores-per-socket=4
            -N 2k --switches=1@10 => -N 2048 --switches=1@00:10:00
            --requeue --no-requeue -o x.out --mail-type END => --no-requeue
            -n 2 /bin/run.sh -n 9 => -J run.sh -n 2
            -t 5 -p a -n 1 : -n 2 => -p a -t 5 -n 1 : --uid=u -t 5 -n 2
            """)
    void readsOptionsAsSbatchDoes(String written, String meant) {
        Sample sample = submit(written);
        assertThat(sample.options(0)).isEqualTo("--uid=u " + meant);
        assertThat(sample.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            --ntask=4 => is ambiguous
            --partiton=a => did you mean --partition?
            -n => lacks its value
            -n four => --ntasks: the count 'four' is not a number
            -N 4-2 => out of range
            -t 1h => is not a duration
            --hold=yes => takes no value
            --mem=1G --mem-per-cpu=1G => exclude each other
            --array=5-1 => not a list of array indices
            --array=0-99999999999 => past the limit
            -d afterok => is not a dependency
            --begin=soon => is not a time
            -w n[1- => --nodelist
            -J 'open => never closed
            -sim-waltime 5 => unknown option '-sim-waltime'
            """)
    void placesMistakes(String written, String cause) {
        assertThatThrownBy(() -> submit(written))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("w:1: ")
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-n 2",
                "-sleep 5",
                "-sim-walltime 5",
                "--comment 'a -sim-walltime 5 b'",
                "--tmp=1 --sockets-per-node=1 --bb=x"
            })
    void linesThatDifferOnlyInTheirTimesAreReadAsEachAlone(String words) {
        List<String> lines = List.of(
                "-dt 1 -e submit_batch_job | -sim-walltime 5 " + words + " --uid=u pseudo.job",
                "-dt 20 -e submit_batch_job | -sim-walltime 77 " + words + " --uid=u pseudo.job");
        Sample both = Sample.of(String.join("\n", lines));

        assertThat(both.job(1)).isEqualTo(Sample.of(lines.get(1)).job(0));
        assertThat(both.warnings())
                .hasSameSizeAs(Sample.of(lines.get(1)).warnings())
                .allMatch(text -> text.contains("2 rows"));
    }

    @Test
    void everyOptionOfTheTableIsReadAndOnlyTheUnmodelledWarn() {
        for (SbatchOption option : SbatchOption.all()) {
            String value = switch (option.name()) {
                case "hint" -> "=nomultithread";
                case "gres-flags" -> "=enforce-binding";
                case "kill-on-invalid-dep" -> "=yes";
                default -> option.value() == SbatchOption.Value.REQUIRED ? "=1" : "";
            };
            List<String> notes = new ArrayList<>();
            boolean srun = option.clients() == SbatchOption.Clients.SRUN_SALLOC;
            new Sbatch(notes::add).read("u", List.of("--" + option.name() + value), srun);
            assertThat(notes).as(option.name()).hasSize(option.status() == SbatchOption.Status.NOT_MODELLED ? 1 : 0);
        }
    }

    @Test
    void countsAWarningOnceHoweverOftenTheEventsAreRead() {
        Sample sample = Sample.of("-dt 0 -e sbatch | -m cyclic\n".repeat(3));
        sample.events();
        assertThat(sample.warnings())
                .singleElement()
                .asString()
                .startsWith("w:1: --distribution is not modelled")
                .contains("3 rows");
    }

    @Test
    void readsBothDialectsOfTheUbSimulator() {
        Sample sample = Sample.of("""
                -dt   10.75 -e submit_batch_job | -sim-walltime  12.00 -J jobid_00042 -cancel-in 10.5 pseudo.job
                -dt 3 -e submit_batch_job | -jid  1001 --uid=u pseudo.job -sleep 15
                """);
        assertThat(List.of(
                        sample.job(0).time(),
                        sample.job(0).label(),
                        sample.job(0).runTime()))
                .containsExactly(3L, 1001L, 15L);
        assertThat(List.of(
                        sample.job(1).time(),
                        sample.job(1).label(),
                        sample.job(1).runTime()))
                .containsExactly(10L, 42L, 12L);
        assertThat(sample.job(1).cancelAfter()).hasValue(10);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            scancel | 4 5_[1,3],6 => scancel | 4 '5_[1,3]' 6
            scancel | -u ann -tPD --part p => scancel | --user=ann --state=PD --partition=p
            scontrol | HOLD 4,5 => scontrol | hold 4,5
            scontrol | requeuehold JobId=4 => scontrol | requeuehold 4
            scontrol | update job 4 TimeLimit=5 => scontrol | update JobId=4 TimeLimit=5
            scontrol | update State=DRAIN node=n1 Reason="a b" => scontrol | update NodeName=n1 State=DRAIN 'Reason=a b'
            scontrol | update PartitionName=p Nodes=n1 => scontrol | update PartitionName=p Nodes=n1
            scontrol | create res user=ann start=now dur=5 => scontrol | create reservation ReservationName=ann_1 Users=ann StartTime=now Duration=5
            scontrol | update Reservation=r PartitionName=p => scontrol | update ReservationName=r PartitionName=p
            scontrol | delete reservation r => scontrol | delete ReservationName=r
            """)
    void readsAndWritesAdminCommands(String written, String meant) {
        String normal = "-dt 1 -e " + meant + "\n";
        assertThat(Sample.of("-dt 1 -e " + written).events()).isEqualTo(normal);
        assertThat(Sample.of(normal).events()).isEqualTo(normal);
    }

    @Test
    void sortsMoreEventsThanFitInMemoryAndKeepsTheirLines() {
        int count = 400;
        String padding = "x".repeat(100_000);
        Workload workload = Sample.of(IntStream.range(0, count)
                        .mapToObj(line ->
                                "-dt " + line * 7 % 50 + " -e sbatch | -jid " + (line + 1) + " --comment=" + padding)
                        .collect(Collectors.joining("\n")))
                .workload();
        try (Stream<WorkloadEvent> events = workload.events()) {
            assertThat(events.map(event -> event.time() + " " + ((Submission) event).label() + " " + event.location()))
                    .containsExactlyElementsOf(IntStream.range(0, count)
                            .boxed()
                            .sorted(Comparator.comparing(line -> line * 7 % 50))
                            .map(line -> line * 7 % 50 + " " + (line + 1) + " w:" + (line + 1))
                            .toList());
        }
    }
}
