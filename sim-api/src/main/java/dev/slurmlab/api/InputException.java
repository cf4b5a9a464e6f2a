package dev.slurmlab.api;

/** A user's mistake: a place, a problem and a remedy. The command line prints it without a stack trace. */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Location location;
    private final String problem;
    private final String remedy;

    public InputException(Location location, String problem, String remedy) {
        super(location.prefix(problem) + "\n  " + remedy);
        this.location = location;
        this.problem = problem;
        this.remedy = remedy;
    }

    /** For parsers that see only text; their caller adds the place with {@link #at}. */
    public InputException(String problem, String remedy) {
        this(Location.NONE, problem, remedy);
    }

    /** Returns this mistake placed at {@code where}, unless it already has a place. */
    public InputException at(Location where) {
        return location.equals(Location.NONE) ? new InputException(where, problem, remedy) : this;
    }

    public Location location() {
        return location;
    }

    public String problem() {
        return problem;
    }

    public String remedy() {
        return remedy;
    }
}
