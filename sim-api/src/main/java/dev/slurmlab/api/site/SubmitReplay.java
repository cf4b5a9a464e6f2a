package dev.slurmlab.api.site;

import dev.slurmlab.api.Settings;
import java.util.Arrays;

/** What {@code job_submit.lua} sees of a history, whose jobs have passed it once already. */
public enum SubmitReplay {
    /** Nothing. */
    NO,
    /** The requests that were recorded. */
    RECORDED,
    /** The requests with the partition, QOS and features that their SubmitLine has or lacks, and any account and limit that it has. */
    ORIGINAL;

    /** The key in sim.conf. */
    public static final String KEY = "JobSubmitReplay";

    public static SubmitReplay of(Settings settings) {
        return settings.get(KEY)
                .map(setting -> Arrays.stream(values())
                        .filter(mode -> mode.name().equalsIgnoreCase(setting.value()))
                        .findFirst()
                        .orElseThrow(() -> setting.invalid("is not known", "write no, recorded or original")))
                .orElse(NO);
    }

    public boolean readsSubmitLine() {
        return this == ORIGINAL;
    }
}
