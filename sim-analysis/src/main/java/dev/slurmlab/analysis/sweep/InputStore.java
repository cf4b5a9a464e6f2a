package dev.slurmlab.analysis.sweep;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import dev.slurmlab.analysis.generate.Description;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.formats.text.TextFile;
import dev.slurmlab.formats.workload.Workloads;
import dev.slurmlab.store.output.Output;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** The sweep's own copies of sites and workloads, named by a digest of their content. Every run reads these alone. */
record InputStore(Path folder, ZoneId zone) {
    static final Pattern NAME =
            Pattern.compile("(?:site|workload|description)-([0-9a-f]{16})(?:\\.events\\.gz|\\.conf)?");
    static final Pattern SITE_FILE = Pattern.compile(
            "(?:(?:slurm|sim|topology)\\.conf|topology\\.yaml|job_submit\\.(?:lua|files)|(?:users|commands)\\.sim|sacctmgr\\.script)");

    static boolean isIn(Path folder) {
        String[] names = folder.toFile().list();
        return names != null && Stream.of(names).anyMatch(NAME.asMatchPredicate());
    }

    /** Refuses an input whose content is not the one that it was named for. */
    void verify(String name) {
        Path path = path(name);
        try {
            String digest = name.startsWith("site")
                    ? digest(siteFiles(name).toString())
                    : shortened(bytes(path).hash(Hashing.sha256()));
            if (!name.contains(digest)) {
                throw SweepFolder.damaged(path);
            }
        } catch (AccessDeniedException e) {
            throw TextFile.unreadable(Location.of(path.toString()), e);
        } catch (IOException e) {
            throw SweepFolder.damaged(path);
        }
    }

    private static ByteSource bytes(Path file) {
        return new ByteSource() {
            @Override
            public InputStream openStream() throws IOException {
                InputStream stored = Files.newInputStream(file);
                return file.toString().endsWith(".gz") ? new GZIPInputStream(stored, 1 << 16) : stored;
            }
        };
    }

    String addSite(Site site) throws IOException {
        Map<String, String> files = new TreeMap<>(SlurmFiles.write(site));
        String name = "site-" + digest(files.toString());
        Path target = Files.createDirectories(folder.resolve(name));
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(target.resolve(file.getKey()), file.getValue());
        }
        return name;
    }

    Site site(String name) {
        try {
            return SlurmFiles.read(siteFiles(name), List.of(), zone, Warnings.IGNORE);
        } catch (IOException e) {
            throw TextFile.unreadable(Location.of(path(name).toString()), e);
        }
    }

    private Map<String, String> siteFiles(String name) throws IOException {
        Map<String, String> texts = new TreeMap<>();
        for (Path file : MoreFiles.listFiles(path(name))) {
            if (SITE_FILE.matcher(file.getFileName().toString()).matches()) {
                texts.put(file.getFileName().toString(), Files.readString(file));
            }
        }
        return texts;
    }

    String addEvents(Workload workload) throws IOException {
        // The name follows from the text, so that is made twice rather than held in memory.
        HashingOutputStream text = new HashingOutputStream(Hashing.sha256(), OutputStream.nullOutputStream());
        try (Writer out = new BufferedWriter(new OutputStreamWriter(text, StandardCharsets.UTF_8))) {
            Workloads.writeEvents(workload, out);
        }
        String name = "workload-" + shortened(text.hash()) + ".events.gz";
        new Output(true, Set::of).write(folder.resolve(name), out -> Workloads.writeEvents(workload, out));
        return name;
    }

    Workload events(String name) {
        return Workloads.readEvents(name, TextFile.of(path(name))::bytes);
    }

    String addDescription(String text) throws IOException {
        String name = "description-" + digest(text) + ".conf";
        Files.writeString(Files.createDirectories(folder).resolve(name), text);
        return name;
    }

    Description description(String name) {
        return Description.parse(
                name, TextFile.ofStream(name, TextFile.of(path(name))::bytes).text());
    }

    private Path path(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new InputException(
                    Location.of(folder.toString()),
                    "cannot hold an input named '" + name + "'",
                    "run the sweep again with --force");
        }
        return folder.resolve(name);
    }

    static String digest(String text) {
        return shortened(Hashing.sha256().hashString(text, StandardCharsets.UTF_8));
    }

    static String shortened(HashCode hash) {
        return hash.toString().substring(0, 16);
    }
}
