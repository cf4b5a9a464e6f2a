package dev.slurmlab.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print a script that completes commands and options in bash and zsh.",
        footer = "%nTo use it: source <(slurmlab completion)")
final class CompletionCommand extends Subcommand {
    @Override
    void execute() {
        out().print(AutoComplete.bash("slurmlab", Main.commandLine()));
    }
}
