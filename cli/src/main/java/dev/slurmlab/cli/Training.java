package dev.slurmlab.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/**
 * The rehearsal behind {@code slurmlab --tune}. It runs the everyday commands on a tiny cluster, so that the JVM can list
 * the classes to archive, and keeps the native library that SQLite unpacked.
 */
final class Training {
    private static final String CONFIG = """
            ClusterName=training
            SelectType=select/cons_tres
            SelectTypeParameters=CR_Core_Memory
            SchedulerType=sched/backfill
            SchedulerParameters=bf_continue,bf_max_job_user=20
            PriorityType=priority/multifactor
            PriorityWeightFairshare=1000
            PriorityWeightQOS=1000
            AccountingStorageEnforce=associations,limits,qos
            GresTypes=gpu
            NodeName=n[1-2] CPUs=4 RealMemory=8000 Feature=old
            NodeName=g1 CPUs=4 RealMemory=8000 Gres=gpu:2
            PartitionName=main Nodes=n[1-2],g1 Default=YES MaxTime=1-0 DefMemPerCPU=1000
            """;
    private static final String ACCOUNTS = """
            add qos Name=fast Priority=10 MaxJobsPerUser=5
            add account name=physics Fairshare=10
            add user name=alice DefaultAccount=physics qos=normal,fast
            """;
    private static final String EVENTS = """
            -dt 0 -e submit_batch_job | --uid=alice -t 10 -n 8 -C old -A physics -sim-walltime 300 job.sh
            -dt 5 -e submit_batch_job | --uid=alice -t 10 -N 3 -q fast --mem=1G -sim-walltime 900 job.sh
            -dt 9 -e submit_batch_job | --uid=alice -t 2 -n 1 --gres=gpu:1 -p main -sim-walltime 60 job.sh
            """;

    private static final String SWF = """
            ; MaxProcs: 4
            ; UnixStartTime: 843480031
            1 0 5 100 4 -1 -1 4 600 -1 1 1 1 -1 -1 -1 -1 -1
            2 9 5 100 2 -1 -1 2 600 -1 1 2 1 -1 -1 -1 -1 -1
            """;

    private Training() {}

    /** Takes the folder in which to work, and to leave the library. */
    public static void main(String[] args) throws IOException {
        Path cache = Path.of(args[0]);
        Path folder = Files.createDirectory(cache.resolve("training"));
        System.setProperty("org.sqlite.tmpdir", folder.toString());
        Main.configureLibraries();
        PrintWriter sink = new PrintWriter(Writer.nullWriter());
        for (List<String> command : prepare(folder)) {
            Main.execute(sink, sink, command.toArray(String[]::new));
        }
        String library = System.mapLibraryName("sqlitejdbc");
        try (DirectoryStream<Path> unpacked = Files.newDirectoryStream(folder, "*" + library)) {
            for (Path file : unpacked) {
                Files.copy(file, cache.resolve(library));
            }
        }
    }

    /** Writes the cluster into {@code folder}, and returns the commands to run on it. */
    static List<List<String>> prepare(Path folder) throws IOException {
        Files.writeString(folder.resolve("slurm.conf"), CONFIG);
        Files.writeString(folder.resolve("sacctmgr.script"), ACCOUNTS);
        Files.writeString(folder.resolve("workload.events"), EVENTS);
        // The comment is not ASCII, so that the detector of encodings is archived too.
        Files.writeString(folder.resolve("gres.conf"), "# caf\u00e9\nNodeName=g1 Name=gpu File=/dev/nvidia[0-1]\n");
        Files.writeString(folder.resolve("topology.conf"), "SwitchName=s Nodes=n[1-2],g1\n");
        Path log = folder.resolve("log.swf.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(log))) {
            out.write(SWF.getBytes(StandardCharsets.UTF_8));
        }
        String site = folder.toString();
        String run = folder.resolve("run").toString();
        return List.of(
                List.of("run", site, "--out", run),
                List.of(
                        "run",
                        site,
                        "--json",
                        "--set",
                        "SelectType=select/linear",
                        "--set",
                        "SelectTypeParameters=CR_Memory"),
                List.of("run", site, "--set", "TopologyPlugin=topology/tree", "--set", "SlurmVersion=22.05"),
                List.of("run", log.toString(), "--out", run, "--force"),
                List.of("check", site),
                List.of("sacct", "--run", run),
                List.of("report", run, "--out", folder.resolve("report.html").toString()),
                List.of("--help"));
    }
}
