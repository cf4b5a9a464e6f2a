package dev.slurmlab.analysis.variant;

import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.history.History;
import java.nio.file.Path;
import java.util.Optional;

/** Reads the user's files. An empty path stands for what the command line gave. */
public interface Sources {
    /** The site as it is today, for jobs that are generated. */
    Site site(Optional<Path> config, Optional<Path> accounts);

    /** The site on which a workload runs; for a history, as it was then. */
    Site siteFor(Optional<Path> workload, Optional<Path> config, Optional<Path> accounts);

    /** The command line's site, for reading its settings. */
    Site described();

    Workload workload(Optional<Path> file);

    /** What really happened, if the workload is a history. */
    Optional<History> history(Optional<Path> workload);

    /** The text of a description. */
    String text(Path file);

    /** The rows of the files so far that could not be read. */
    long rowsLeftOut();
}
