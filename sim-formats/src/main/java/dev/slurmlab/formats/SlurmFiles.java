package dev.slurmlab.formats;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.internal.config.SiteText;
import dev.slurmlab.formats.text.InputFiles;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.workload.SiteInputs;
import dev.slurmlab.formats.workload.Workloads;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a site and its workload from Slurm's own files, and writes them back.
 *
 * <p>{@link #of} gives a loader, which is set up and then asked for the {@link #site} or the workload. It is used by one
 * thread. Bad input throws {@link InputException}.
 */
public final class SlurmFiles {
    private final Path config;
    private final List<String> overrides = new ArrayList<>();
    private final List<Path> accountFiles = new ArrayList<>();
    private @Nullable Path workloadFile;
    private @Nullable SiteInputs inputs;
    private Optional<Charset> encoding = Optional.empty();
    private ReadOptions options = ReadOptions.of(ZoneOffset.UTC, Warnings.IGNORE);
    private Warnings warnings = (location, message) ->
            System.getLogger(SlurmFiles.class.getName()).log(System.Logger.Level.WARNING, location.prefix(message));

    private SlurmFiles(Path config) {
        this.config = config;
    }

    /**
     * Starts from a slurm.conf, a folder that holds one directly or in {@code etc/}, a folder of what scontrol and
     * sacctmgr printed, or a log in the Standard Workload Format.
     */
    public static SlurmFiles of(Path config) {
        return new SlurmFiles(config);
    }

    /** Adds overrides, each written as for {@code --set}. */
    public SlurmFiles set(List<String> assignments) {
        overrides.addAll(assignments);
        return changed();
    }

    /** Adds account files. They are read with those beside the configuration. */
    public SlurmFiles accounts(List<Path> files) {
        accountFiles.addAll(files);
        return changed();
    }

    /** Names the workload, in place of the one that would be found. */
    public SlurmFiles workload(Path file) {
        workloadFile = file;
        return changed();
    }

    /** Names the columns of a sacct export that has no header. */
    public SlurmFiles fields(List<String> names) {
        options = options.withFields(names);
        return changed();
    }

    /** Makes a row that would be dropped or guessed at an error. */
    public SlurmFiles strict(boolean value) {
        options = options.withStrict(value);
        return changed();
    }

    /** Goes on without the jobs whose rows cannot be read, which are otherwise an error. */
    public SlurmFiles skipBadRows(boolean value) {
        options = options.withSkipBadRows(value);
        return changed();
    }

    /** The encoding of the files that are not plain ASCII; by default, it is detected in each. */
    public SlurmFiles encoding(Charset value) {
        encoding = Optional.of(value);
        return changed();
    }

    /** The zone of times that are written without one; by default, UTC. */
    public SlurmFiles zone(ZoneId value) {
        options = options.withZone(value);
        return changed();
    }

    /** Where warnings go; by default, to the JDK's logging. */
    public SlurmFiles warnings(Warnings value) {
        warnings = value;
        return this;
    }

    /** Reads the site, once. If the workload is the site's history, this is the site as it was when that began. */
    public Site site() {
        return inputs().hasHistory() ? inputs().site() : inputs().presentSite();
    }

    /** Reads the workload that was named; else {@code workload.*} in the folder; else the one that sim.conf names. */
    public Optional<Workload> findWorkload() {
        return inputs().workload();
    }

    /** How many rows of the files that were read so far could not be used. */
    public long rowsLeftOut() {
        return inputs == null ? 0 : inputs.readOptions().files().rowsLeftOut();
    }

    /** The site as normalised files, by name. Saved in a folder, they are a configuration like any other. */
    public static Map<String, String> write(Site site) {
        return SiteText.write(site);
    }

    /** Reads what {@link #write} gave. Without overrides, a site that came from files comes back equal. */
    public static Site read(Map<String, String> files, List<String> overrides, ZoneId zone, Warnings warnings) {
        return SiteText.read(files, overrides, ReadOptions.of(zone, warnings));
    }

    /** The site with overrides applied, each written as for {@code --set}. */
    public static Site override(Site site, List<String> overrides, Warnings warnings) {
        return SiteText.override(site, overrides, warnings);
    }

    /** Writes a workload as an .events file, and flushes {@code out}. */
    public static void writeEvents(Workload workload, Writer out) {
        Workloads.writeEvents(workload, out);
    }

    private SiteInputs inputs() {
        if (inputs == null) {
            Warnings latest = new Warnings() {
                @Override
                public void warn(Location location, String message) {
                    warnings.warn(location, message);
                }

                @Override
                public void notice(Location location, String message) {
                    warnings.notice(location, message);
                }
            };
            inputs = new SiteInputs(config, options.withWarnings(latest).withFiles(new InputFiles(encoding)))
                    .set(overrides)
                    .accounts(accountFiles)
                    .workload(Optional.ofNullable(workloadFile));
        }
        return inputs;
    }

    private SlurmFiles changed() {
        inputs = null;
        return this;
    }
}
