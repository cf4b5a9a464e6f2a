package dev.slurmlab.analysis.sweep;

import dev.slurmlab.analysis.internal.study.Question;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.variant.Resampling;
import dev.slurmlab.analysis.variant.Sources;
import dev.slurmlab.analysis.variant.Variant;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.store.output.Output;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A sweep's folder for a caller that asks for one batch of variants after another. The workload is read and stored once,
 * and a run that the folder already has is not done again.
 */
public final class RunBank {
    private final SweepFolder folder;
    private final Path scratch;
    private final Sources sources;
    private final Sweep.Program program;
    private final Output output;
    private final long seed;
    private final VariantPlanner planner;

    /** Nobody else may write to {@code path} meanwhile. {@code scratch} is a private folder. */
    public RunBank(
            Path path,
            Path scratch,
            Sources sources,
            Sweep.Program program,
            Output output,
            long seed,
            Warnings warnings) {
        folder = new SweepFolder(path);
        this.scratch = scratch;
        this.sources = sources;
        this.program = program;
        this.output = output;
        this.seed = seed;
        planner = new VariantPlanner(
                sources,
                new SweepFolder(scratch).inputs(sources.described().zone()),
                program.plugins(),
                Resampling.NONE,
                warnings);
    }

    /** The first variant is the baseline of the others. */
    public Results run(
            List<Variant> variants,
            int replicas,
            Question question,
            Sweep.Runner runner,
            Sweep.Progress progress,
            int cores)
            throws IOException {
        Manifest manifest = new Manifest(
                Manifest.FORMAT,
                program.version(),
                sources.described().zone().getId(),
                seed,
                replicas,
                Resampling.NONE,
                Sweep.jarDigests(program.plugins()),
                question.key(),
                question.focus().stream().map(Group::name).toList(),
                planner.plan(variants),
                sources.rowsLeftOut(),
                planner.histories());
        folder.addInputs(scratch, output);
        folder.save(manifest, output);
        Sweep sweep = new Sweep(folder, manifest, program, null, false);
        runner.run(sweep, progress);
        return sweep.results(cores);
    }
}
