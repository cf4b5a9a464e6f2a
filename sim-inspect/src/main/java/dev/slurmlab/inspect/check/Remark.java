package dev.slurmlab.inspect.check;

import dev.slurmlab.api.Location;

/** Something to tell the user. {@code location} is {@code file:line}, or empty. */
public record Remark(String location, String message) {
    public static Remark at(Location location, String message) {
        return new Remark(location.toString(), message);
    }

    @Override
    public String toString() {
        return location.isEmpty() ? message : location + ": " + message;
    }
}
