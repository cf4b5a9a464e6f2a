package dev.slurmlab.cli;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.output.Staging;
import dev.slurmlab.testkit.Fairness;
import dev.slurmlab.testkit.FairnessProperty;
import dev.slurmlab.testkit.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code slurmlab fairness}. */
@Command(
        name = "fairness",
        description =
                "Test a site's weights, account tree and plugins for fairness, and print the smallest counter-examples.",
        footer = "%nExits with 3 if a property fails.")
final class FairnessCommand extends SiteCommand {
    private static final int UNFAIR = 3;

    @Option(
            names = "--property",
            split = ",",
            paramLabel = "NAME",
            description = "Check only these: ${COMPLETION-CANDIDATES}.")
    List<FairnessProperty> properties = new ArrayList<>();

    @Option(
            names = "--tries",
            paramLabel = "N",
            description = "Cases to draw for each property (default: 50 to 2,000, by the property).")
    @Nullable
    Integer tries;

    @Option(names = "--seed", paramLabel = "N", description = "Which cases are drawn (default: ${DEFAULT-VALUE}).")
    long seed = 1;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new folder for the counter-examples, each of which `run` takes.")
    @Nullable
    Path folder;

    private boolean failed;

    @Override
    void execute() {
        if (tries != null && tries < 1) {
            throw new InputException(Location.of("--tries"), tries + " is too few", "give 1 or more");
        }
        try (Staging staging = folder == null ? null : config.output(false).claim(folder, Staging.Kind.NEW)) {
            if (staging != null) {
                staging.check();
            }
            List<Verdict> failures = check();
            failed = !failures.isEmpty();
            if (failed && staging != null) {
                failures.forEach(verdict -> stage(verdict, staging.folder().resolve(name(verdict))));
                staging.publish();
            }
            failures.forEach(this::show);
        }
    }

    /** Prints each verdict, and returns those that have a counter-example. */
    private List<Verdict> check() {
        Site site = config.inputs(plugins, warnings()).presentSite();
        Fairness fairness = Fairness.of(site, plugins.load(site, warnings())).seed(seed);
        fairness = tries == null ? fairness : fairness.tries(tries);
        Set<FairnessProperty> promised = fairness.promised();
        List<Verdict> failures = new ArrayList<>();
        for (FairnessProperty property :
                properties.isEmpty() ? EnumSet.allOf(FairnessProperty.class) : EnumSet.copyOf(properties)) {
            Verdict verdict = fairness.check(property);
            print(verdict, promised.contains(property));
            verdict.counterExample().ifPresent(example -> failures.add(verdict));
        }
        return failures;
    }

    @Override
    int exitCode() {
        return failed ? UNFAIR : 0;
    }

    private void print(Verdict verdict, boolean promised) {
        String outcome = switch (verdict.outcome()) {
            case HOLDS -> "holds";
            case FAILS -> "FAILS";
            case NOT_APPLICABLE -> "n/a";
        };
        out().printf(
                        "%-6s %-24s %s%n",
                        outcome, name(verdict), verdict.property().statement());
        out().printf(
                        "%32s(%s%s)%n",
                        "",
                        promised ? "promised; " : "",
                        verdict.outcome() == Verdict.Outcome.FAILS ? "see below" : verdict.detail());
        out().flush();
    }

    private void stage(Verdict verdict, Path place) {
        try {
            Files.createDirectory(place);
            for (Map.Entry<String, String> file :
                    verdict.counterExample().orElseThrow().files().entrySet()) {
                Files.writeString(place.resolve(file.getKey()), file.getValue());
            }
        } catch (IOException e) {
            throw Output.failure(requireNonNull(folder), e);
        }
    }

    private void show(Verdict verdict) {
        out().printf("%n%s fails: %s%n", name(verdict), verdict.detail());
        out().printf("It is expected when: %s%n", verdict.property().conditions());
        if (folder == null) {
            out().print(verdict.counterExample().orElseThrow());
        } else {
            out().println("The smallest counter-example is in " + folder.resolve(name(verdict)));
        }
    }

    private static String name(Verdict verdict) {
        return verdict.property().key();
    }
}
