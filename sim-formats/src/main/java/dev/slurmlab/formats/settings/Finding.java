package dev.slurmlab.formats.settings;

import dev.slurmlab.api.Location;
import dev.slurmlab.formats.text.Excerpts;

/**
 * One setting of a site, and how far it is simulated.
 *
 * @param name as {@code --set} spells it, such as {@code SchedulerParameters.bf_window}
 * @param value empty for a flag
 * @param note how it is approximated, what happens instead, or what may have been meant; may be empty
 */
public record Finding(String name, String value, Support support, String note, Location location) {
    static final String TURNED_OFF = "it is turned off";

    /** Whether it has no effect only because of its value, as {@code max_rpc_cnt=0} has none. */
    public boolean isTurnedOff() {
        return note.equals(TURNED_OFF);
    }

    /** The setting as it would be written. */
    public String written() {
        return value.isEmpty() || value.equals(NeededSettings.HIDDEN) ? name : name + "=" + Excerpts.brief(value);
    }

    public String message() {
        String verdict = switch (support) {
            case UNKNOWN -> " is unknown and has no effect; ";
            case NO_EFFECT -> " has " + support.label() + ": ";
            default -> " is " + support.label() + ": ";
        };
        return written() + verdict + note;
    }
}
