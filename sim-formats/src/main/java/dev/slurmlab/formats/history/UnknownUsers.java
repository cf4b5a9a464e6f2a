package dev.slurmlab.formats.history;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Tres;
import java.util.Optional;

/** Whose jobs those of an export without users are. */
public final class UnknownUsers {
    public static final String KEY = "UnknownUsers";
    public static final String BY_REQUEST = "ByRequest";

    private UnknownUsers() {}

    /** People repeat themselves, so under ByRequest each pair of time limit and CPUs stands for a user. */
    public static History applyTo(History history, Settings settings) {
        Optional<Setting> given =
                settings.get(KEY).filter(setting -> !setting.value().equalsIgnoreCase("One"));
        if (given.isEmpty()) {
            return history;
        }
        if (!given.get().value().equalsIgnoreCase(BY_REQUEST)) {
            throw given.get().invalid("is not a known value", "write One or " + BY_REQUEST);
        }
        return history.mapped(job -> job.user().isEmpty() && job.uid() < 0
                ? job.toBuilder()
                        .user("t" + Math.min(job.timeLimit(), Durations.YEAR) / 60 + "c"
                                + job.requested().get(Tres.CPU))
                        .build()
                : job);
    }
}
