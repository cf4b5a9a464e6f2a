package dev.slurmlab.engine.internal.builtin;

import dev.slurmlab.api.Setting;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.site.Site;
import java.util.Locale;

/** Reads PreemptMode, wherever it is set. */
final class PreemptModes {
    private PreemptModes() {}

    /** The cluster's mode. */
    static PreemptMode global(Site site) {
        return site.settings()
                .get("PreemptMode")
                .map(setting -> read(setting, PreemptMode.OFF, site))
                .orElse(PreemptMode.OFF);
    }

    /** The mode that a setting names, or {@code inherited} if it names none. */
    static PreemptMode read(Setting setting, PreemptMode inherited, Site site) {
        PreemptMode mode = inherited;
        for (String word : setting.asList()) {
            switch (word.toUpperCase(Locale.ROOT)) {
                case "OFF" -> mode = PreemptMode.OFF;
                case "CANCEL" -> mode = PreemptMode.CANCEL;
                case "REQUEUE" -> mode = PreemptMode.REQUEUE;
                case "SUSPEND", "ON" -> mode = PreemptMode.SUSPEND;
                case "GANG", "WITHIN", "PRIORITY", "CLUSTER" -> {}
                default -> throw setting.invalid("is not a known mode", "use OFF, CANCEL, REQUEUE or SUSPEND,GANG");
            }
        }
        if (mode == PreemptMode.SUSPEND
                && !site.settings().options("PreemptMode").has("GANG")) {
            throw setting.invalid("needs gang scheduling to resume jobs", "add GANG to the global PreemptMode");
        }
        return mode;
    }
}
