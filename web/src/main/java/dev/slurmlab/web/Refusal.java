package dev.slurmlab.web;

import java.util.stream.Collectors;

/** Why a request is not answered, with its HTTP status. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int status;

    Refusal(int status, String problem, String remedy) {
        super(problem + "\n  " + remedy);
        this.status = status;
    }

    /** A command's own words, without its warnings. */
    Refusal(CommandRunner.Reply failed) {
        super(failed.err()
                .lines()
                .filter(line -> !line.contains("warning: ") && !line.matches("\\d+ of \\d+ runs.*|Report: .*"))
                .collect(Collectors.joining("\n")));
        status = failed.exit() == 2 ? 400 : 500;
    }
}
