package dev.slurmlab.analysis.validate;

import java.util.List;
import java.util.Map;

/** The columns of an export, by sacct's names. */
public record Columns(List<String> names) {
    /** What a replay loses without a column; any of the names between bars will do. */
    private static final List<Map.Entry<String, String>> LOSSES = List.of(
            Map.entry("Timelimit|TimelimitRaw", "backfill knows every run time in advance"),
            Map.entry("User|UID", "fair-share and limits per user do nothing"),
            Map.entry("Account", "jobs are charged to default accounts"),
            Map.entry("QOS", "no QOS adds its priority or its limits"),
            Map.entry("Partition", "all jobs share one partition"),
            Map.entry("Eligible", "dependencies and holds count as real waits, and are not replayed"),
            Map.entry("ReqTRES|AllocTRES|ReqMem", "memory and GPUs hold no job back"),
            Map.entry("Constraints", "jobs may take nodes that lack their features"),
            Map.entry("NodeList", "idle nodes cannot be named"));

    public boolean has(String alternatives) {
        return names.stream().anyMatch(name -> name.matches("(?i)" + alternatives));
    }

    /** Each missing column that matters, with what follows from it. */
    public List<String> losses() {
        return LOSSES.stream()
                .filter(loss -> !has(loss.getKey()))
                .map(loss -> loss.getKey().replaceFirst("\\|.*", "") + " (" + loss.getValue() + ")")
                .toList();
    }
}
