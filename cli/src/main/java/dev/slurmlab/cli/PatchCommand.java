package dev.slurmlab.cli;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.analysis.search.SearchFolder;
import dev.slurmlab.analysis.sweep.Sweep;
import dev.slurmlab.analysis.variant.Patches;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.patch.SitePatch;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.output.Staging;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "patch",
        description =
                "Turn changes, a sweep's variant or a search's winner into a diff and sacctmgr commands. It changes none of your files.",
        footer = "%nExample: slurmlab patch /etc/slurm --set PriorityWeightAge=2000 --out change")
final class PatchCommand extends SiteCommand {
    @Option(
            names = "--from",
            paramLabel = "DIR",
            description = "Take the changes from the folder of a sweep or of optimize.")
    @Nullable
    Path study;

    @Option(
            names = "--variant",
            paramLabel = "NAME",
            description =
                    "Which of its variants, by name or place. Default: a search's winner, or a sweep's only other.")
    @Nullable
    String variant;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            required = true,
            description = "Where to write change.diff, apply.sh, undo.sh and steps.txt.")
    @Nullable
    Path folder;

    @Option(names = "--json", description = "Print the patch as JSON.")
    boolean json;

    @Option(names = "--force", description = "Replace an earlier patch in DIR.")
    boolean force;

    @Override
    void execute() throws IOException {
        require(
                study != null || !config.overrides.isEmpty(),
                "there is no change to make a patch of",
                "give --set KEY=VALUE, or --from the folder of a sweep or a search");
        require(study != null || variant == null, "--variant names a variant of a sweep", "add --from DIR");
        List<String> changes = new ArrayList<>(study == null ? List.of() : changesOf(study));
        changes.addAll(config.overrides);
        SitePatch patch = config.patch(changes, warnings());
        Output output = config.output(force);
        try (Staging staging = output.claim(requireNonNull(folder), new Patches())) {
            staging.check();
            patch.files(folder)
                    .forEach((name, bytes) -> output.put(staging.folder().resolve(name), out -> out.write(bytes)));
            staging.publish();
        }
        if (json) {
            patch.json().put("changes", changes).print(out());
        } else {
            out().print((patch.preview() + "\n" + patch.steps(folder)).stripLeading());
        }
    }

    private List<String> changesOf(Path from) throws IOException {
        if (SearchFolder.isIn(from) && variant == null) {
            return SearchFolder.winner(from);
        }
        Path sweep = SearchFolder.isIn(from) ? SearchFolder.confirmation(from) : from;
        if (!Sweep.isIn(sweep)) {
            throw new InputException(
                    Location.of(from.toString()),
                    "is not the folder of a sweep or of a finished search",
                    "name what --out was for sweep or optimize");
        }
        return Sweep.join(sweep, new Sweep.Program(Main.version(), List.of())).changes(Optional.ofNullable(variant));
    }
}
