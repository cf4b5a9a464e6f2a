package dev.slurmlab.integration.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.formats.workload.Workloads;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A parser of ours, and what must hold of any input: it is refused at a place, or is read, written back and simulated. */
enum Parser {
    SLURM_CONF,
    HOST_LISTS,
    TRES,
    SBATCH,
    SACCTMGR,
    EXPORTS;

    /** Long enough for jobs to start and end. The span of a run has tests of its own. */
    private static final long SIMULATED_SECONDS = 3 * 3600;

    private static final String MACHINE = new Grammar(0).expand("machine");
    private static final String JOBS = """
            -dt 0 -e sbatch | -sim-walltime 900 --uid=ann -t 20 -n 40
            -dt 1 -e sbatch | -sim-walltime 600 --uid=bob -t 5 -N 8 --exclusive
            -dt 2 -e sbatch | -sim-walltime 60 --uid=ann -q hi -t 2 --gres=gpu:1 --mem=1G -L a --array=1-3
            -dt 3 -e srun | -sim-walltime 60 --uid=ann -p q
            """;

    /** A file's name on the first line, and then its text. */
    String input(long seed) {
        Grammar grammar = new Grammar(seed);
        String[] parts = grammar.expand(name()).split("\n", 2);
        return parts[0] + "\n" + grammar.mangle(parts[1]);
    }

    /** Returns whether the input was accepted, and throws if the property does not hold. */
    boolean check(String input) throws IOException {
        String[] parts = input.split("\n", 2);
        try {
            switch (this) {
                case HOST_LISTS -> checkHosts(parts[1]);
                case TRES -> checkTres(parts[1]);
                default -> checkFile(parts[0], parts[1]);
            }
            return true;
        } catch (InputException e) {
            assertThat(e.remedy()).isNotBlank();
            return false;
        }
    }

    private static void checkHosts(String text) {
        List<String> names = HostList.expand(text);
        assertThat(mustSucceed(() -> HostList.expand(HostList.compress(names)))).isEqualTo(names);
        assertThat(names.stream().sorted(HostList.NATURAL_ORDER)).isSortedAccordingTo(HostList.NATURAL_ORDER);
    }

    private static void checkTres(String text) {
        Tres tres = Tres.parse(text);
        assertThat(mustSucceed(() -> Tres.parse(tres.toString()))).isEqualTo(tres);
    }

    private void checkFile(String name, String text) throws IOException {
        Path folder = Files.createTempDirectory("fuzz");
        try {
            Files.writeString(folder.resolve("slurm.conf"), MACHINE);
            SlurmFiles files = SlurmFiles.of(folder)
                    .warnings(Warnings.IGNORE)
                    .workload(Files.writeString(folder.resolve("w"), JOBS));
            Path file = Files.writeString(folder.resolve(name), text);
            if (name.equals("--set")) {
                files.set(List.of(text.strip()));
            } else if (this == SACCTMGR) {
                files.accounts(List.of(file)).set(List.of("AccountingStorageEnforce=limits,qos"));
            }
            readAndSimulate(files);
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private static void readAndSimulate(SlurmFiles files) {
        Site site;
        Workload workload;
        try {
            site = files.site();
            workload = files.findWorkload().orElseThrow();
        } catch (InputException e) {
            if (e.location().equals(Location.NONE)) {
                throw new AssertionError("refused at no place", e);
            }
            throw e;
        }
        checkStoring(site);
        checkStoring(workload);
        try (Simulation simulation =
                Simulation.of(site, workload).warnings(Warnings.IGNORE).build()) {
            simulation.runUntil(simulation.origin() + SIMULATED_SECONDS);
        }
    }

    private static void checkStoring(Site site) {
        Map<String, String> written = SlurmFiles.write(site);
        Site back = mustSucceed(() -> SlurmFiles.read(written, List.of(), site.zone(), Warnings.IGNORE));
        assertThat(SlurmFiles.write(back)).isEqualTo(written);
        assertThat(back).isEqualTo(site);
    }

    private static void checkStoring(Workload workload) {
        String written = events(workload);
        byte[] bytes = written.getBytes(StandardCharsets.UTF_8);
        assertThat(mustSucceed(() -> events(Workloads.readEvents("stored", () -> new ByteArrayInputStream(bytes)))))
                .isEqualTo(written);
    }

    private static String events(Workload workload) {
        StringWriter text = new StringWriter();
        SlurmFiles.writeEvents(workload, text);
        return text.toString();
    }

    private static <T> T mustSucceed(Supplier<T> readBack) {
        try {
            return readBack.get();
        } catch (InputException e) {
            throw new AssertionError("what was written is refused", e);
        }
    }
}
