package dev.slurmlab.cli;

import dev.slurmlab.analysis.calibrate.Calibration;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "calibrate",
        description = "Fit the controller's speed to real output of sdiag, and print the lines for sim.conf.",
        footer = "%nExample: slurmlab calibrate sdiag.txt >> sim.conf")
final class CalibrateCommand extends Subcommand {
    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            converter = Bundled.class,
            description = "The output of one or many calls of sdiag, the UB simulator's sdiag.csv, or the output of "
                    + "'sacctmgr show stats'; oldest first.")
    List<Path> files = new ArrayList<>();

    @Option(names = "--json", description = "Print the fit as JSON.")
    boolean json;

    @Override
    void execute() {
        Calibration calibration = new Calibration(files, warnings());
        if (json) {
            calibration.json().print(out());
        } else {
            out().print(calibration.lines());
        }
    }
}
