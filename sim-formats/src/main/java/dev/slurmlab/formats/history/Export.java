package dev.slurmlab.formats.history;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.workload.Window;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a site's files tell of the moment at which they were exported, beyond the site itself.
 *
 * @param takenAt that moment, or {@link Times#UNKNOWN}
 * @param window what the export's own history covers, if export.conf says
 * @param showsUsage whether the associations' usage is sshare's, and so of that moment
 * @param deleted the associations that no longer existed
 * @param outSince since when nodes had been down or drained, where their Reason says
 * @param hidden what of other users PrivateData hid, such as {@code jobs,usage}
 */
public record Export(
        long takenAt,
        Optional<Window> window,
        boolean showsUsage,
        List<Association> deleted,
        Map<String, Long> outSince,
        String hidden) {
    /** A replay goes on for so many seconds after the export, so that a job that is a moment late still starts. */
    public static final long GRACE = 60;

    public static final Export NONE = new Export(Times.UNKNOWN, Optional.empty(), false, List.of(), Map.of(), "");

    public Export withoutWindow() {
        return new Export(takenAt, Optional.empty(), showsUsage, deleted, outSince, hidden);
    }
}
