package dev.slurmlab.analysis.variant;

import dev.slurmlab.analysis.generate.Description;
import dev.slurmlab.analysis.generate.Generator;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the site and the jobs of variants, and reads what they share only once. */
public final class Setups {
    /** A description of jobs, and the site that they are made for. */
    public record Recipe(String text, Site site, Generator generator, long seed) {}

    /**
     * Where jobs come from.
     *
     * @param home the site that they need, before any change; a description may bring accounts
     */
    public record Source(Optional<Path> file, Site home, Optional<Recipe> recipe) {}

    private final Sources sources;
    private final Warnings warnings;
    private final Map<List<Object>, Source> known = new HashMap<>();
    private final Map<List<Object>, Site> sites = new HashMap<>();

    public Setups(Sources sources, Warnings warnings) {
        this.sources = sources;
        this.warnings = warnings;
    }

    public Source source(Variant variant) {
        Optional<Setting> given = variant.last("Workload", "Generate");
        Optional<Path> file = file(given);
        boolean generated = given.filter(change -> change.key().equalsIgnoreCase("Generate"))
                        .isPresent()
                && file.isPresent();
        return known.computeIfAbsent(
                List.of(file, generated),
                absent -> generated
                        ? generated(file.orElseThrow())
                        : new Source(
                                file, sources.siteFor(file, Optional.empty(), Optional.empty()), Optional.empty()));
    }

    /** The site with all of a variant's changes. */
    public Site site(Variant variant) {
        Source source = source(variant);
        Optional<Path> config = file(variant.last("Config"));
        Optional<Path> accounts = file(variant.last("Accounts"));
        Site base = config.isEmpty() && accounts.isEmpty()
                ? source.home
                : sites.computeIfAbsent(
                        List.of(config, accounts, source.file),
                        absent -> source.recipe.isPresent()
                                ? sources.site(config, accounts)
                                : sources.siteFor(source.file, config, accounts));
        Optional<Path> script = file(variant.last("JobSubmitScript"));
        return sources.withOwnScript(
                variant.apply(script.map(path -> sources.withScript(base, path)).orElse(base), warnings), config);
    }

    /** The jobs before a variant's rules; of a description, those that a run with this seed gets. */
    public Workload original(Source source, long seed) {
        return source.recipe
                .<Workload>map(recipe -> recipe.generator.workload(recipe.seed + seed - 1))
                .orElseGet(() -> sources.workload(source.file));
    }

    /** The jobs with all of a variant's changes, for its {@link #site}. */
    public Workload workload(Variant variant, Site site, long seed) {
        Workload original = original(source(variant), seed);
        variant.warnOfIdleRules(original, site, warnings);
        return new WorkloadChanges(variant.workloadChanges(), site).apply(original);
    }

    private Source generated(Path file) {
        String text = sources.text(file);
        Description description = Description.parse(file.toString(), text);
        Site site = sources.site(Optional.empty(), Optional.empty());
        Generator generator = Generator.of(site, description, warnings);
        return new Source(
                Optional.of(file),
                generator.site(),
                Optional.of(new Recipe(text, site, generator, description.seed())));
    }

    private static Optional<Path> file(Optional<Setting> change) {
        return change.map(Setting::value).filter(name -> !name.isEmpty()).map(Path::of);
    }
}
