package dev.slurmlab.formats;

import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A configuration folder that a test fills and loads. */
final class Folder {
    static final String MACHINE = """
            ClusterName=lab
            NodeName=n[1-4] Sockets=2 CoresPerSocket=4 RealMemory=8000
            PartitionName=batch Nodes=ALL Default=YES
            PartitionName=debug Nodes=n[1-2] MaxTime=60
            """;

    final List<String> warnings = new ArrayList<>();
    private final Path path;

    Folder(Path path) {
        this.path = path;
        with("slurm.conf", MACHINE);
    }

    Folder with(String name, String text) {
        try {
            Files.createDirectories(path.resolve(name).getParent());
            Files.writeString(path.resolve(name), text);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Adds lines to the standard machine, from line 5 on. */
    Folder withLines(String lines) {
        return with("slurm.conf", MACHINE + lines);
    }

    SlurmFiles files() {
        return SlurmFiles.of(path).warnings((location, message) -> warnings.add(location.prefix(message)));
    }

    Site site(String... overrides) {
        return files().set(List.of(overrides)).site();
    }

    Accounts accounts(String... texts) {
        List<Path> files = new ArrayList<>();
        for (String text : texts) {
            with("given" + files.size(), text);
            files.add(path.resolve("given" + files.size()));
        }
        return files().accounts(files).site().accounts();
    }

    static Node node(Site site, String name) {
        return site.cluster().node(site.cluster().indexOf(name));
    }

    static Partition partition(Site site, String name) {
        return site.cluster().partition(name).orElseThrow();
    }

    static Association association(Accounts accounts, String account, String user) {
        return accounts.associations().stream()
                .filter(one -> one.account().equals(account) && one.user().equals(user))
                .findFirst()
                .orElseThrow();
    }
}
