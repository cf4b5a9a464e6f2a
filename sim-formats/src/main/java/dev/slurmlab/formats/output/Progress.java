package dev.slurmlab.formats.output;

import dev.slurmlab.api.Warnings;
import java.util.function.Supplier;

/** Warnings that go to somebody who is waiting, and who can also be shown how far the work has come. */
public interface Progress extends Warnings {
    /** Whether anything is shown. If not, nobody need work out how far it is. */
    boolean isWatched();

    /** Names what to show from now on. It is asked from another thread, a few times a second. */
    void show(Supplier<Stage> stage);

    /** The share of the work that is done, or NaN if that is unknown, and a few words on it. */
    record Stage(double done, String text) {
        public static final Stage WORKING = new Stage(Double.NaN, "working");
    }
}
