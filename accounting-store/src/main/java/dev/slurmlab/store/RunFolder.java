package dev.slurmlab.store;

import dev.slurmlab.api.InputException;
import dev.slurmlab.store.internal.sql.Schema;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.output.Staging;
import dev.slurmlab.store.query.Database;
import dev.slurmlab.store.query.Meta;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Tells a run's own files from the others in its folder. */
final class RunFolder implements Staging.Kind {
    private static final String REPORT = "report.html";

    /** Where an SQLite file says which program made it. */
    private static final int APPLICATION_ID_OFFSET = 68;

    @Override
    public String noun() {
        return "a run";
    }

    @Override
    public boolean recognises(Path folder) {
        Path file = folder.resolve(Database.FILE_NAME);
        byte[] head = Output.head(file, APPLICATION_ID_OFFSET + Integer.BYTES);
        return head.length == APPLICATION_ID_OFFSET + Integer.BYTES
                ? ByteBuffer.wrap(head).getInt(APPLICATION_ID_OFFSET) == Schema.APPLICATION_ID
                : Files.isRegularFile(file) && file.toFile().length() == 0;
    }

    @Override
    public Predicate<String> ownFiles(Path folder) {
        Set<String> own = new HashSet<>(List.of(Database.FILE_NAME, Database.PREDICTIONS));
        if (Output.isPage(folder.resolve(REPORT))) {
            own.add(REPORT);
        }
        try (Database run = Database.open(folder)) {
            run.meta(Meta.FILES).orElse("").lines().forEach(own::add);
        } catch (InputException e) {
            // A damaged run cannot say which files are its own, so all are kept.
        }
        return own::contains;
    }
}
