package dev.slurmlab.testkit;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.formats.workload.Workloads;
import java.io.ByteArrayInputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turns the text of Slurm's files into values and back. */
final class Texts {
    private Texts() {}

    static Site site(String slurmConf, String sacctmgrScript, String topologyConf) {
        Map<String, String> files = new LinkedHashMap<>();
        files.put("slurm.conf", slurmConf);
        files.put("sacctmgr.script", sacctmgrScript);
        files.put("topology.conf", topologyConf);
        files.entrySet().removeIf(file -> file.getValue().isEmpty());
        return SlurmFiles.read(files, List.of(), ZoneOffset.UTC, Warnings.IGNORE);
    }

    static Settings overlay(Settings below, Settings above) {
        return Settings.of(
                Stream.concat(below.all().stream(), above.all().stream()).toList());
    }

    static String jobLine(long time, long label, long runTime, String options) {
        return "-dt %s -e submit_batch_job | -jid %s -sim-walltime %s %s pseudo.job\n"
                .formatted(time, label, runTime, options);
    }

    /** The line for a command such as {@code scancel 12}. */
    static String commandLine(long time, String command) {
        return "-dt " + time + " -e " + command.strip().replaceFirst(" ", " | ") + "\n";
    }

    static List<WorkloadEvent> events(String lines) {
        byte[] bytes = lines.getBytes(StandardCharsets.UTF_8);
        Workload workload = Workloads.readEvents("events", () -> new ByteArrayInputStream(bytes));
        try (Stream<WorkloadEvent> events = workload.events()) {
            return events.toList();
        }
    }

    static String write(Workload workload) {
        StringWriter text = new StringWriter();
        SlurmFiles.writeEvents(workload, text);
        return text.toString();
    }
}
