package dev.slurmlab.cli;

import dev.slurmlab.analysis.calibrate.Calibration;
import dev.slurmlab.analysis.calibrate.WattsFit;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.history.Histories;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.workload.SiteInputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "calibrate",
        description =
                "Fit the controller's speed to real output of sdiag, or the nodes' watts to a history, and print the lines for sim.conf.",
        footer = "%nExample: slurmlab calibrate sdiag.txt >> sim.conf")
final class CalibrateCommand extends Subcommand {
    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            converter = Bundled.class,
            description =
                    "The output of one or many calls of sdiag, the UB simulator's sdiag.csv, or the output of "
                            + "'sacctmgr show stats'; oldest first. With --config, an export of sacct that has ConsumedEnergyRaw.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = "--config",
            paramLabel = "CONFIG",
            converter = Bundled.class,
            description = "Fit the watts of this site's nodes.")
    @Nullable
    Path config;

    @Option(names = "--json", description = "Print the fit as JSON.")
    boolean json;

    @Override
    void execute() {
        if (config != null) {
            if (files.size() > 1) {
                throw new InputException("the watts are fitted to one export", "name one file");
            }
            SiteInputs site = new SiteInputs(config, ReadOptions.of(zone(), warnings()));
            WattsFit fit = new WattsFit(
                    site.described(),
                    Histories.read(files.get(0), site.readOptions()),
                    Location.of(files.get(0).toString()),
                    warnings());
            if (json) {
                fit.json().print(out());
            } else {
                out().print(fit.lines());
            }
            return;
        }
        Calibration calibration = new Calibration(files, warnings());
        if (json) {
            calibration.json().print(out());
        } else {
            out().print(calibration.lines());
        }
    }
}
