package dev.slurmlab.analysis.fit;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.output.Staging;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The folder of a fit: a configuration like any other, in which each inferred line follows its evidence. */
public final class FittedFiles implements Staging.Kind {
    public static final String SLURM_CONF = "slurm.conf";
    public static final String REPORT = "fit.txt";

    private static final String HEADING =
            "# Made by slurmlab fit. A line that follows a comment was inferred; the others are the site's own.\n";

    /** The report ends with this line, and the names of the other files. */
    private static final String LISTING = "Files: ";

    @Override
    public String noun() {
        return "a fit";
    }

    @Override
    public boolean recognises(Path folder) {
        return Files.isRegularFile(folder.resolve(REPORT)) && !listed(folder).isEmpty();
    }

    @Override
    public Predicate<String> ownFiles(Path folder) {
        List<String> listed = listed(folder);
        return name -> name.equals(REPORT)
                || listed.stream().anyMatch(file -> file.equals(name) || file.startsWith(name + "/"));
    }

    private static List<String> listed(Path folder) {
        return new String(Output.head(folder.resolve(REPORT), 1 << 20), StandardCharsets.UTF_8)
                .lines()
                .filter(line -> line.startsWith(LISTING))
                .flatMap(line -> Splitter.on(", ").splitToStream(line.substring(LISTING.length())))
                .toList();
    }

    public static String report(String text, Set<String> files) {
        return text + "\n" + LISTING + String.join(", ", files) + "\n";
    }

    /** The files by name. A line's evidence is that of the inference after which it first stands as it does in the end. */
    public static Map<String, String> of(
            Fitting fitting, Optional<MachineGuess> machine, Path history, Optional<Window> window) {
        List<Map<String, String>> steps = IntStream.rangeClosed(0, fitting.kept.size())
                .mapToObj(count -> SlurmFiles.write(Evidence.set(
                        fitting.with(fitting.kept.subList(0, count), Inference::change),
                        "EventsFile",
                        history.toAbsolutePath().normalize())))
                .toList();
        Map<String, String> files = new LinkedHashMap<>(Iterables.getLast(steps));
        files.replaceAll((name, text) -> {
            Map<String, Integer> since = new HashMap<>();
            for (int step = steps.size() - 1; step >= 0; step--) {
                for (String line :
                        steps.get(step).getOrDefault(name, "").lines().toList()) {
                    since.put(line, step);
                }
            }
            return name.matches("slurm\\.conf|sim\\.conf|sacctmgr\\.script|commands\\.sim")
                    ? annotated(text, line -> {
                        int step = since.getOrDefault(line, 0);
                        Optional<String> guessed = machine.filter(any -> name.equals(SLURM_CONF))
                                .flatMap(guess -> guess.evidenceFor(line));
                        return Stream.concat(
                                        guessed.stream(),
                                        step == 0
                                                ? Stream.empty()
                                                : Stream.of(FitReport.evidence(fitting.kept.get(step - 1))))
                                .collect(Collectors.joining("\n"));
                    })
                    : text;
        });
        files.merge(SLURM_CONF, HEADING, (text, heading) -> heading + "\n" + text);
        files.put(
                "export.conf",
                "TimeZone=" + fitting.evidence.stated.zone().getId() + "\n"
                        + window.map(stated -> "JobsFrom=" + stated.since() + "\nWindowFrom=" + stated.from()
                                        + "\nExportedAt=" + stated.until() + "\n")
                                .orElse(""));
        return files;
    }

    private static String annotated(String text, UnaryOperator<String> evidence) {
        StringBuilder out = new StringBuilder();
        String previous = "";
        for (String line : text.lines().toList()) {
            String why = evidence.apply(line);
            if (!why.equals(previous)) {
                out.append(out.isEmpty() ? "" : "\n");
                why.lines()
                        .forEach(part ->
                                out.append("# ").append(Harmless.line(part)).append('\n'));
            }
            out.append(line).append('\n');
            previous = why;
        }
        return out.toString();
    }
}
