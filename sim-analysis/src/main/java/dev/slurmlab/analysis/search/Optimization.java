package dev.slurmlab.analysis.search;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import dev.slurmlab.analysis.internal.study.Question;
import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.analysis.sweep.Results;
import dev.slurmlab.analysis.sweep.RunBank;
import dev.slurmlab.analysis.sweep.Sweep;
import dev.slurmlab.analysis.variant.Experiment;
import dev.slurmlab.analysis.variant.Setups;
import dev.slurmlab.analysis.variant.Sources;
import dev.slurmlab.analysis.variant.Variant;
import dev.slurmlab.analysis.variant.WorkloadChanges;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.patch.SitePatch;
import dev.slurmlab.formats.settings.SettingsReview;
import dev.slurmlab.formats.settings.Support;
import dev.slurmlab.formats.workload.SiteInputs;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.output.Staging;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One search, from its request to its folder. Run again, it repeats its choices and finds their runs already done. */
public final class Optimization {
    static final String BEST = "best";

    private static final int LEAST_RUNS = 40;
    private static final int MOST_RUNS = 20_000;

    /** The confirming replicas begin this far on, past any that the search uses. */
    private static final long FRESH_SEEDS = 1000;

    /** A history of this length and size is searched on its first two thirds, and confirmed on the rest. */
    private static final long LONG_HISTORY = 14 * 86_400;

    private static final long MANY_JOBS = 3000;

    /**
     * What to search.
     *
     * @param ranges of {@code --search}; with none, the site's usual settings are screened
     * @param common changes that today and every candidate share
     */
    public record Request(Aim aim, List<String> ranges, List<Setting> common, int runs, long seed) {}

    /**
     * Where the runs come from and go.
     *
     * @param sources reads the inputs, after a further step of setting them up
     */
    public record Means(
            Function<UnaryOperator<SiteInputs>, Sources> sources,
            Sweep.Program program,
            Sweep.Runner runner,
            int cores,
            Function<List<String>, SitePatch> patches,
            Output output,
            Warnings warnings,
            Sweep.Progress progress) {}

    private final Request request;
    private final Means means;
    private final Path folder;
    private final Sources searched;
    private final Sources confirming;
    private final boolean heldOut;
    private final List<Knob> knobs;
    private final String digest;

    /** Refuses a request that makes no sense. */
    public Optimization(Request request, Means means, Path folder) {
        this.request = request;
        this.means = means;
        this.folder = folder;
        if (request.runs < LEAST_RUNS || request.runs > MOST_RUNS) {
            throw new InputException(
                    Location.of("--runs"),
                    request.runs + " is out of range",
                    "give a number from " + LEAST_RUNS + " to " + Figures.count(MOST_RUNS));
        }
        Sources whole = means.sources.apply(inputs -> inputs);
        Setups setups = new Setups(whole, means.warnings);
        Variant today = new Variant("", "", request.common);
        Site site = setups.site(today);
        Workload workload = setups.workload(today, site, request.seed);
        request.aim.check(site, workload);
        knobs = request.ranges.isEmpty() ? SiteKnobs.of(site, workload) : named(site, setups);
        Optional<Long> cut = workload.window()
                .map(Window::counted)
                .filter(span -> span.end() < Times.NEVER
                        && span.length() >= LONG_HISTORY
                        && workload.submissions() >= MANY_JOBS
                        && !today.changesJobs()
                        && whole.history(Optional.empty()).isPresent())
                .map(span -> span.start() + span.length() * 2 / 3);
        heldOut = cut.isPresent();
        searched = cut.map(time -> means.sources.apply(inputs -> inputs.knownAt(time)))
                .orElse(whole);
        confirming = cut.map(time -> means.sources.apply(inputs -> inputs.from(time)))
                .orElse(whole);
        digest = Hashing.sha256()
                .hashString(
                        List.of(
                                        means.program.version(),
                                        request.aim,
                                        request.ranges,
                                        Words.written(request.common),
                                        request.runs,
                                        request.seed,
                                        SlurmFiles.write(site),
                                        workload.submissions(),
                                        workload.origin(),
                                        workload.window())
                                .toString(),
                        StandardCharsets.UTF_8)
                .toString()
                .substring(0, 16);
    }

    private List<Knob> named(Site site, Setups setups) {
        List<Knob> named = Lists.transform(request.ranges, range -> Knob.parse(range, site)).stream()
                .toList();
        if (named.stream()
                        .map(knob -> knob.key().toLowerCase(Locale.ROOT))
                        .distinct()
                        .count()
                < named.size()) {
            throw new InputException(
                    Location.of("--search"), "a key is searched twice", "give all its values in one --search");
        }

        for (Knob knob : named) {
            for (int choice : knob.ordered()
                    ? knob.extremes().toArray()
                    : IntStream.range(0, knob.values().size()).toArray()) {
                Setting change = Words.assignment(knob.change(choice), Location.of("--search"));
                Variant variant = new Variant(
                        "",
                        "",
                        Stream.concat(request.common.stream(), Stream.of(change))
                                .toList());
                try {
                    Site changed = setups.site(variant);

                    if (SettingsReview.of(changed, means.program.plugins()).stream()
                            .anyMatch(found -> found.support() == Support.UNKNOWN
                                    && found.name().equalsIgnoreCase(knob.key()))) {
                        throw new InputException(
                                "unknown setting '" + knob.key() + "'", "docs/settings.md lists what is known");
                    }
                    // Plugins read their settings as a run is set up.
                    Simulation.of(
                                    changed,
                                    new WorkloadChanges(variant.workloadChanges(), changed)
                                            .apply(Workload.of(List.of())))
                            .plugins(means.program.plugins())
                            .warnings(Warnings.IGNORE)
                            .build()
                            .close();
                } catch (InputException e) {
                    throw new InputException(Location.of("--search"), e.problem(), e.remedy());
                }
            }
        }
        return named;
    }

    public SearchReport run() throws IOException {
        try (Staging claim = means.output.claim(folder, new SearchFolder())) {
            Optional<String> earlier = means.output.isForced() ? Optional.empty() : SearchFolder.request(folder);
            if (earlier.filter(other -> !other.equals(digest)).isPresent()) {
                throw new InputException(
                        Location.of(folder.toString()),
                        "holds a search with another question, budget, seed or site",
                        "give --out another folder, or add --force to start afresh there");
            }
            if (earlier.isEmpty()) {
                claim.check();
                write(claim.folder().resolve(SearchFolder.ANSWER), SearchFolder.heading(digest) + "\n");
                claim.publish();
            } else {
                means.progress.note("resuming: the runs that are done are not repeated");
            }
            SearchReport report = search(claim.folder());
            report.patch()
                    .ifPresent(patch -> patch.files(folder.resolve(SearchFolder.PATCH))
                            .forEach((name, bytes) -> means.output.put(
                                    folder.resolve(SearchFolder.PATCH).resolve(name), out -> out.write(bytes))));
            means.output.writePage(
                    page(),
                    report.page("Made by slurmlab " + means.program.version() + ", from seed " + request.seed + ".")
                            .html());
            write(folder.resolve(SearchFolder.ANSWER), report.json(SearchFolder.heading(digest)) + "\n");
            return report;
        }
    }

    public Path page() {
        return folder.resolve(SearchFolder.PAGE);
    }

    private void write(Path file, String text) {
        means.output.put(file, out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
    }

    private SearchReport search(Path scratch) throws IOException {
        int runs = request.runs;
        int variants = request.aim.goals().size() == 2 ? 6 : 2;
        int fresh = Math.max(3, Math.min(20, runs / 6 / variants));
        int replicas = Math.max(3, Math.min(8, runs / 40));
        int budget = runs - fresh * variants;
        int extremes =
                knobs.stream().mapToInt(knob -> (int) knob.extremes().count()).sum();
        if (extremes + 2 * replicas > budget) {
            throw new InputException(
                    Location.of("--runs"),
                    runs + " runs cannot even try each of " + Figures.count(knobs.size(), "setting"),
                    "give at least " + 3 * extremes + ", or name fewer settings with --search");
        }
        // Candidates would repeat the warnings of the site, and add those of values that are never chosen.
        RunBank bank = new RunBank(
                folder.resolve(SearchFolder.RUNS),
                scratch,
                searched,
                means.program,
                means.output,
                request.seed,
                Warnings.IGNORE);
        Findings findings = new Findings(
                request.aim,
                knobs,
                request.common,
                (batch, count) -> bank.run(batch, count, request.aim.question(), means.runner, within(-1), means.cores),
                replicas,
                spent -> means.progress.finished(spent, runs));
        Screening screening = new Screening(findings, 8 * extremes <= budget ? 2 : 1);
        List<Integer> live = screening.searched(!request.ranges.isEmpty());
        Map<String, Point> finalists = new LinkedHashMap<>();
        if (!live.isEmpty()) {
            Explorer explorer = new Explorer(findings, live, request.seed, replicas);
            Point best = explorer.best(budget);
            if (!best.equals(findings.today)) {
                finalists.put(BEST, best);
            }
            int place = 0;
            for (Point point : explorer.curve(best)) {
                finalists.put("trade-off " + ++place, point);
            }
        }
        return confirm(
                findings,
                screening,
                finalists,
                finalists.isEmpty()
                        ? 3
                        : Math.min(40, Math.max(fresh, (runs - findings.spent()) / (finalists.size() + 1))));
    }

    private SearchReport confirm(Findings findings, Screening screening, Map<String, Point> finalists, int replicas)
            throws IOException {
        List<Variant> variants = new ArrayList<>(List.of(findings.variant(Findings.TODAY, findings.today)));
        finalists.forEach((name, point) -> variants.add(findings.variant(name, point)));
        Question question = request.aim.question();
        Settings options = Settings.NONE
                .with("Replicas", Integer.toString(replicas))
                .with("Seed", Long.toString(request.seed + FRESH_SEEDS))
                .with("Metric", question.key());
        if (!question.focus().isEmpty()) {
            options = options.with(
                    "Focus",
                    question.focus().stream()
                            .map(group -> "[" + group.name() + "]")
                            .collect(Collectors.joining(",")));
        }
        try (Sweep sweep = Sweep.plan(
                SearchFolder.confirmation(folder),
                new Experiment(variants, options),
                confirming,
                means.program,
                means.output,
                means.warnings)) {
            means.runner.run(sweep, within(findings.spent()));
            Results results = sweep.results(means.cores);
            sweep.publish(results);
            List<Confirmation> confirmed = new ArrayList<>();
            finalists.forEach((name, point) -> results.comparison(name)
                    .ifPresent(comparison -> confirmed.add(
                            new Confirmation(request.aim, name, point.changes(knobs), comparison, replicas))));
            SearchReport.Effort effort = new SearchReport.Effort(
                    findings.spent() + replicas * variants.size(),
                    findings.all().size() - 1,
                    heldOut);
            return new SearchReport(request.aim, screening, results, effort, confirmed, means.patches, folder);
        }
    }

    /** Shows a batch's progress as part of the whole, after so many runs; or not at all, if that is negative. */
    private Sweep.Progress within(int before) {
        return new Sweep.Progress() {
            @Override
            public void finished(int runs, int total) {
                if (before >= 0) {
                    means.progress.finished(before + runs, before + total);
                }
            }

            @Override
            public void note(String message) {
                if (!message.startsWith("resuming")) {
                    means.progress.note(message);
                }
            }
        };
    }
}
