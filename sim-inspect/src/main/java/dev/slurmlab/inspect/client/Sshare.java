package dev.slurmlab.inspect.client;

import com.google.common.collect.Lists;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.text.Spelling;
import dev.slurmlab.inspect.moment.Moment;
import dev.slurmlab.inspect.moment.ShareView;
import dev.slurmlab.inspect.printing.Commas;
import dev.slurmlab.inspect.printing.ParsableOptions;
import dev.slurmlab.inspect.printing.TableStyle;
import dev.slurmlab.inspect.printing.TableStyle.Column;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Slurm's sshare, as root sees it, with its options. */
public final class Sshare {
    private static final String USUAL = "Account,User,%sRawShares,NormShares,RawUsage,EffectvUsage,FairShare";
    private static final String LONG =
            "Account,User,%sRawShares,NormShares,RawUsage,NormUsage,EffectvUsage,FairShare,%sGrpTRESMins,TRESRunMins";

    private static final List<Column> COLUMNS = List.of(
            new Column("Account", -20),
            new Column("User", 10),
            new Column("Partition", 12),
            new Column("Cluster", 10),
            new Column("RawShares", 10),
            new Column("NormShares", 11),
            new Column("RawUsage", 11),
            new Column("NormUsage", 11),
            new Column("EffectvUsage", 13),
            new Column("FairShare", 10),
            new Column("LevelFS", 10),
            new Column("GrpTRESMins", 30),
            new Column("TRESRunMins", 30));

    @Option(
            names = {"-a", "--all"},
            description = "Show every user.")
    private boolean allUsers;

    @Option(
            names = {"-u", "--users", "--user"},
            paramLabel = "LIST",
            description = "Show these users.")
    private String users = "";

    @Option(
            names = {"-A", "--accounts", "--account"},
            paramLabel = "LIST",
            description = "Only these accounts.")
    private String accounts = "";

    @Option(
            names = {"-U", "--Users"},
            description = "Leave out the rows of accounts.")
    private boolean onlyUsers;

    @Option(
            names = {"-l", "--long"},
            description = "Show more columns.")
    private boolean longFormat;

    @Option(
            names = {"-m", "--partition"},
            description = "Show each association's partition.")
    private boolean partitions;

    @Option(
            names = {"-o", "--format"},
            paramLabel = "LIST",
            description = "These columns, such as User,FairShare%%12.")
    private String format = "";

    @Mixin
    private final ParsableOptions parsable = new ParsableOptions();

    public void print(Moment moment, Screen screen, Warnings warnings) {
        List<ShareView> shares = moment.shares();
        if (shares.isEmpty()) {
            warnings.warn(Location.NONE, "this run keeps no shares; they need priority/multifactor and accounting");
        }
        List<Column> columns = Commas.items(ValueText.or(format, usualFormat(shares))).stream()
                .map(Sshare::column)
                .toList();
        TableStyle layout = new TableStyle(columns, parsable.style(), screen.out());
        layout.printHeader();
        Map<String, List<ShareView>> children = shares.stream()
                .sorted(Comparator.comparing(
                                (ShareView row) -> !row.association().isUser())
                        .thenComparing(row -> row.association().account())
                        .thenComparing(row -> row.association().user()))
                .collect(Collectors.groupingBy(row -> row.association().parent()));
        BiConsumer<ShareView, Integer> printer = (row, depth) ->
                layout.printRow(Lists.transform(columns, column -> Harmless.line(cell(column, row, depth, moment))));
        visit(children, "", 0, printer);
    }

    private void visit(
            Map<String, List<ShareView>> children, String parent, int depth, BiConsumer<ShareView, Integer> printer) {
        for (ShareView row : children.getOrDefault(parent, List.of())) {
            boolean shown = isShown(row.association());
            if (shown) {
                printer.accept(row, depth);
            }
            if (!row.association().isUser()) {
                visit(children, row.association().account(), shown ? depth + 1 : depth, printer);
            }
        }
    }

    private boolean isShown(Association association) {
        boolean byUser = association.isUser()
                ? ListOptions.filter(ValueText.or(users, allUsers ? "" : "root"))
                        .test(association.user())
                : !onlyUsers;
        return byUser && ListOptions.filter(accounts).test(association.account());
    }

    private String usualFormat(List<ShareView> shares) {
        boolean fairTree =
                shares.stream().anyMatch(row -> !Double.isNaN(row.share().levelFs()));
        return (longFormat ? LONG : USUAL).formatted(partitions ? "Partition," : "", fairTree ? "LevelFS," : "");
    }

    private static Column column(String item) {
        String name = item.replaceFirst("%.*", "");
        return Column.abbreviated(name, COLUMNS)
                .orElseThrow(() -> new InputException(
                        "sshare: error: Invalid field requested: \"" + name + "\"",
                        Spelling.advice(name, Lists.transform(COLUMNS, Column::header))))
                .resized(item);
    }

    private static String cell(Column column, ShareView row, int depth, Moment moment) {
        Association association = row.association();
        Share share = row.share();
        boolean root = association.parent().isEmpty();
        return switch (column.header()) {
            case "Account" -> " ".repeat(depth) + association.account();
            case "User" -> association.user();
            case "Partition" -> association.partition();
            case "Cluster" -> moment.clusterName();
            case "RawShares" -> root ? "" : rawShares(association);
            case "NormShares" -> figure(share.normShares());
            case "RawUsage" -> Long.toString((long) share.rawUsage());
            case "NormUsage" -> root ? "" : figure(share.normUsage());
            case "EffectvUsage" -> figure(share.effectiveUsage());
            case "FairShare" -> figure(share.fairShare());
            case "LevelFS" -> figure(share.levelFs());
            case "GrpTRESMins" -> minutes(association.limits().tres(Limit.GRP_TRES_MINS), moment, false);
            default -> minutes(row.committedMinutes(), moment, true);
        };
    }

    private static String rawShares(Association association) {
        return association.shares() == Association.PARENT_SHARES ? "parent" : Long.toString(association.shares());
    }

    private static String figure(double value) {
        return Double.isNaN(value) ? "" : Double.isInfinite(value) ? "inf" : ValueText.decimals(value, 6);
    }

    private static String minutes(Tres amounts, Moment moment, boolean withZeros) {
        if (withZeros && moment.caveat(Moment.Topic.SHARES).isPresent()) {
            return "";
        }
        String further = moment.settings().text("AccountingStorageTRES", "").toLowerCase(Locale.ROOT);
        return Stream.of(ValueText.BUILT_IN_TRES, Commas.items(further))
                .flatMap(List::stream)
                .distinct()
                .filter(name -> withZeros || amounts.has(name))
                .map(name -> name + "=" + amounts.get(name))
                .collect(Collectors.joining(","));
    }
}
