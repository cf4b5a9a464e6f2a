package dev.slurmlab.formats.internal.events;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.internal.rows.Tally;

/** What a form cannot hold. A loss that would change the schedule is refused, unless it was asked for. */
public final class Losses {
    private final String form;
    private final boolean lossy;
    private final Tally tally;

    public Losses(String form, boolean lossy, Tally tally) {
        this.form = form;
        this.lossy = lossy;
        this.tally = tally;
    }

    public void ofSchedule(Location where, String what, String consequence) {
        if (!lossy) {
            throw new InputException(
                    where,
                    form + " cannot hold " + what + ", so the schedule would change",
                    "convert to events, which hold everything; or add --lossy, and then " + consequence);
        }
        ofDetail(where, what, consequence);
    }

    public void ofDetail(Location where, String what, String consequence) {
        tally.guess(where, form + " cannot hold " + what, consequence);
    }

    public void note(Location where, String message) {
        tally.note(where, message);
    }
}
