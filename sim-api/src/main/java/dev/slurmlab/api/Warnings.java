package dev.slurmlab.api;

/** Receives what must not pass silently: a setting that is not modelled, a row that was dropped or guessed at. */
@FunctionalInterface
public interface Warnings {
    /** For repeats of a run whose warnings were already shown. */
    Warnings IGNORE = (location, message) -> {};

    void warn(Location location, String message);

    /** Something to be known that is no fault, such as which outside jars were loaded. By default, a warning. */
    default void notice(Location location, String message) {
        warn(location, message);
    }
}
