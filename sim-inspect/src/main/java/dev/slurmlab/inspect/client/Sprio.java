package dev.slurmlab.inspect.client;

import com.google.common.collect.Lists;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.PriorityTerm;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.inspect.moment.Moment;
import dev.slurmlab.inspect.moment.PriorityRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Slurm's sprio, with its options. */
public final class Sprio {
    private static final String WEIGHTS = "Weights";

    /** A factor of priority/multifactor, with the letter of its weighted column; the plain one is in lower case. */
    private record Factor(char letter, String term, String weightKey) {
        long weight(Moment moment) {
            return moment.settings().number(weightKey, 0, 0, PriorityPolicy.MAX_PRIORITY);
        }
    }

    private static final List<Factor> FACTORS = List.of(
            new Factor('A', "age", "PriorityWeightAge"),
            new Factor('B', "assoc", "PriorityWeightAssoc"),
            new Factor('F', "fairshare", "PriorityWeightFairshare"),
            new Factor('J', "jobsize", "PriorityWeightJobSize"),
            new Factor('P', "partition", "PriorityWeightPartition"),
            new Factor('Q', "qos", "PriorityWeightQOS"));

    @Mixin
    public final ListOptions list = new ListOptions();

    @Option(
            names = {"-j", "--jobs", "--job"},
            paramLabel = "LIST",
            description = "Only these jobs.")
    private String jobs = "";

    @Option(
            names = {"-u", "--user", "--users"},
            paramLabel = "LIST",
            description = "Only these users.")
    private String users = "";

    @Option(
            names = {"-n", "--norm"},
            description = "Show the factors before they are weighted.")
    private boolean normalized;

    @Option(
            names = {"-w", "--weights"},
            description = "Show the weights.")
    private boolean weights;

    /** Takes the default format from SPRIO_FORMAT, which the snapshots of a run must not. */
    public Sprio withEnvironment() {
        list.useFormatOf("SPRIO_FORMAT", "");
        return this;
    }

    public void print(Moment moment, Screen screen, Warnings warnings) {
        List<PriorityRow> all = moment.priorities();
        boolean hasParts = weights
                || all.isEmpty()
                || all.stream().anyMatch(row -> !row.terms().isEmpty());
        if (!hasParts && moment.caveat(Moment.Topic.PRIORITIES).isEmpty()) {
            warnings.warn(Location.NONE, "this run's PriorityType does not split a priority into parts");
        }
        String usual = usualFormat(moment, hasParts);
        if (weights) {
            list.layout("", usual, weightFields(moment)).print(List.of(moment), !list.noHeader, screen.out());
            return;
        }
        FieldSet<PriorityRow> fields = fields();
        Predicate<JobRecord> owner = ListOptions.owners(users).and(new JobSelection("sprio", jobs)::namesWhole);
        Predicate<String> partition = ListOptions.filter(list.partitions);
        List<PriorityRow> rows = all.stream()
                .filter(row -> owner.test(row.job()) && partition.test(row.partition()))
                .sorted(fields.order(ValueText.or(list.sort, "i")))
                .toList();
        if (rows.isEmpty() && !(jobs + users).isEmpty()) {
            screen.line("Unable to find jobs matching user/id(s) specified");
        } else {
            list.layout("", usual, fields).print(rows, !list.noHeader, screen.out());
        }
    }

    private String usualFormat(Moment moment, boolean hasParts) {
        boolean all = list.longFormat;
        boolean names = all && moment.hasNewerLayouts();
        boolean plain = normalized && !weights;
        StringBuilder format = new StringBuilder("%.15i %9r");
        format.append(all || !users.isEmpty() ? " %.8u" : "")
                .append(names ? " %.8o" : "")
                .append(plain ? " %10y" : " %.10Y");
        if (!hasParts) {
            return format.toString();
        }
        format.append(plain ? "" : " %.10S");
        for (Factor factor : FACTORS) {
            format.append(names && factor.letter == 'Q' ? " %.10n" : "");
            if (all || factor.weight(moment) > 0) {
                format.append(plain ? " %10" + Character.toLowerCase(factor.letter) : " %.10" + factor.letter);
            }
        }
        format.append(all && !plain ? " %.11N" : "");
        if (all || moment.settings().has("PriorityWeightTRES")) {
            format.append(plain ? " %20t" : " %.20T");
        }
        return format.toString();
    }

    private static FieldSet<PriorityRow> fields() {
        List<FormatField<PriorityRow>> fields = new ArrayList<>(List.of(
                FormatField.ofNumber('i', "", "JOBID", row -> row.job().id()),
                FormatField.of('r', "", "PARTITION", PriorityRow::partition),
                FormatField.of('u', "", "USER", row -> row.job().user()),
                FormatField.of('o', "", "ACCOUNT", row -> row.job().account()),
                FormatField.of('n', "", "QOSNAME", row -> row.job().qos()),
                FormatField.ofNumber('Y', "", "PRIORITY", PriorityRow::priority),
                FormatField.<PriorityRow>of('y', "", "PRIORITY", row -> ValueText.fraction(row.exactPriority()))
                        .sortedBy(PriorityRow::priority),
                FormatField.ofNumber('S', "", "SITE", row -> row.points("site")),
                FormatField.ofNumber('N', "", "NICE", PriorityRow::nice),
                FormatField.of('T', "", "TRES", PriorityRow::tresPoints),
                FormatField.of('t', "", "TRES", Sprio::tresFactors)));
        for (Factor factor : FACTORS) {
            String header = factor.term.toUpperCase(Locale.ROOT);
            fields.add(FormatField.ofNumber(factor.letter, "", header, row -> row.points(factor.term)));
            fields.add(FormatField.of(Character.toLowerCase(factor.letter), "", header, row -> plain(row, factor)));
        }
        return new FieldSet<>("sprio", fields);
    }

    // Slurm divides the weighted term by its weight, so a factor without weight shows as 0.
    private static String plain(PriorityRow row, Factor factor) {
        return ValueText.decimals(
                row.term(factor.term)
                        .filter(term -> term.weight() != 0)
                        .map(PriorityTerm::factor)
                        .orElse(0.0),
                7);
    }

    private static String tresFactors(PriorityRow row) {
        return row.tresTerms().stream()
                .map(term -> term.name() + "=" + ValueText.decimals(term.factor(), 2))
                .collect(Collectors.joining(","));
    }

    private static FieldSet<Moment> weightFields(Moment moment) {
        return new FieldSet<>(
                "sprio",
                Lists.transform(
                        fields().fields(),
                        field -> FormatField.of(
                                field.letter(), "", field.header(), unused -> weightOf(field.letter(), moment))));
    }

    private static String weightOf(char letter, Moment moment) {
        return switch (letter) {
            case 'i' -> WEIGHTS;
            case 'S' -> "1";
            case 'T', 't' -> moment.settings().text("PriorityWeightTRES", "");
            default ->
                FACTORS.stream()
                        .filter(factor -> factor.letter == Character.toUpperCase(letter))
                        .map(factor -> Long.toString(factor.weight(moment)))
                        .findFirst()
                        .orElse("");
        };
    }
}
