package dev.slurmlab.web;

import java.util.List;

/** The command line, called within this process, so that a page and a command give the same figures in the same words. */
@FunctionalInterface
public interface CommandRunner {
    /** How a command ended, and what it printed. */
    record Reply(int exit, String out, String err) {}

    Reply call(List<String> words);
}
