package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a sweep as a job array on real Slurm, which src/test/sh/with-slurm starts in private namespaces. */
class SweepOnSlurmTest {

    @Test
    void aJobArrayGivesTheResultsOfALocalSweep(@TempDir Path temp) throws Exception {

        Path remote = temp.resolve("it's \"100%j\" $HOME; `ok`");
        List<String> sweep = List.of(
                "sweep",
                Checkout.ROOT.resolve("examples/micro").toString(),
                "--vary",
                "Jobs[user=user1].TimeLimitFactor=current,1",
                "--replicas",
                "3",
                "--json");
        List<String> command = new ArrayList<>(RealSlurm.slurmlab());
        command.addAll(sweep);
        command.addAll(List.of("--out", remote.toString(), "--executor", "slurm", "--sbatch=--partition=sweeps"));

        String err = RealSlurm.beside(temp, command).err();
        assertThat(err).as("six runs packed to fit MaxArraySize").contains("submitted job array 1 of 2 tasks");
        assertThat(remote.resolve("slurm/task-1_1.log")).content().contains("3 of 3 runs");
        Path local = temp.resolve("local");
        Cli here =
                Cli.ok(Stream.concat(sweep.stream(), Stream.of("--out", local)).toArray());
        assertThat(temp.resolve("out")).hasContent(here.out());
        assertThat(remote.resolve("groups.csv")).hasSameTextualContentAs(local.resolve("groups.csv"));
    }

    @Test
    void aSearchOnTheClusterGivesTheAnswerOfALocalOne(@TempDir Path temp) throws Exception {
        List<String> search = List.of(
                "optimize",
                TinySite.write(Files.createDirectory(temp.resolve("site"))).toString(),
                "--minimize",
                "mean_wait_s",
                "--search",
                "MaxArraySize=5000",
                "--runs",
                "40",
                "--json");

        Cli remote = RealSlurm.beside(
                temp,
                Streams.concat(
                                RealSlurm.slurmlab().stream(),
                                search.stream(),
                                Stream.of(
                                        "--out",
                                        temp.resolve("remote").toString(),
                                        "--executor",
                                        "slurm",
                                        "--tasks",
                                        "1",
                                        "--sbatch=--partition=sweeps"))
                        .toList());

        assertThat(remote.err()).contains("submitted job array 3 ");
        assertThat(remote.out())
                .isEqualTo(Cli.ok(Stream.concat(search.stream(), Stream.of("--out", temp.resolve("local")))
                                .toArray())
                        .out());
    }
}
