package dev.slurmlab.cli;

import dev.slurmlab.analysis.variant.Setups;
import dev.slurmlab.analysis.variant.Variant;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.workload.SiteInputs;
import dev.slurmlab.inspect.check.Remark;
import dev.slurmlab.inspect.check.SiteCheck;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Say what was read, what is modelled, which jobs could never run, and what looks like a mistake.")
final class CheckCommand extends SiteCommand {

    @Option(names = "--json", description = "Print the result as JSON.")
    boolean json;

    @Override
    void execute() {
        Set<Remark> warned = new LinkedHashSet<>();
        Warnings warnings = new Warnings() {
            @Override
            public void warn(Location location, String message) {
                warned.add(Remark.at(location, message));
                warnings().warn(location, message);
            }

            @Override
            public void notice(Location location, String message) {
                warnings().notice(location, message);
            }
        };
        SiteInputs inputs = config.beforeChanges(plugins, warnings);
        Setups setups = new Setups(config.sources(inputs), warnings);
        Variant changes = config.changes();
        Site site = setups.site(changes);
        Optional<Workload> workload =
                changes.changesJobs() ? Optional.of(setups.workload(changes, site, 1)) : inputs.workload();
        List<Plugin> available = plugins.load(site, warnings);
        SiteCheck check = new SiteCheck(site, workload, available, warnings);
        if (json) {
            check.toJson().put("warnings", warned).print(out());
        } else {
            check.print(out());
        }
    }
}
