package dev.slurmlab.formats.internal.settings;

import dev.slurmlab.api.Location;

/**
 * One setting of a site, and how far it is simulated.
 *
 * @param name as {@code --set} spells it, such as {@code SchedulerParameters.bf_window}
 * @param value empty for a flag
 * @param note how it is approximated, what happens instead, or what may have been meant; may be empty
 */
public record Finding(String name, String value, Support support, String note, Location location) {
    /** The setting as it would be written. */
    public String written() {
        return value.isEmpty() ? name : name + "=" + Spelling.brief(value);
    }

    public String message() {
        String verdict =
                support == Support.UNKNOWN ? " is unknown and has no effect; " : " is " + support.label() + ": ";
        return written() + verdict + note;
    }
}
