package dev.slurmlab.inspect.client;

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
import dev.slurmlab.inspect.printing.TableStyle;
import dev.slurmlab.inspect.sacct.SacctOptions;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Slurm's sshare, as root sees it. */
public final class Sshare {
    private static final String USUAL = "Account,User,%sRawShares,NormShares,RawUsage,EffectvUsage,FairShare";
    private static final String LONG =
            "Account,User,%sRawShares,NormShares,RawUsage,NormUsage,EffectvUsage,FairShare,%sGrpTRESMins,TRESRunMins";

    private static final List<TableStyle.Column> COLUMNS = List.of(
            new TableStyle.Column("Account", -20),
            new TableStyle.Column("User", 10),
            new TableStyle.Column("Partition", 12),
            new TableStyle.Column("Cluster", 10),
            new TableStyle.Column("RawShares", 10),
            new TableStyle.Column("NormShares", 11),
            new TableStyle.Column("RawUsage", 11),
            new TableStyle.Column("NormUsage", 11),
            new TableStyle.Column("EffectvUsage", 13),
            new TableStyle.Column("FairShare", 10),
            new TableStyle.Column("LevelFS", 10),
            new TableStyle.Column("GrpTRESMins", 30),
            new TableStyle.Column("TRESRunMins", 30));

    public String accounts = "";
    public String users = "";
    public String format = "";
    public boolean allUsers;
    public boolean onlyUsers;
    public boolean longFormat;
    public boolean partitions;
    public TableStyle.Style style = new TableStyle.Style(true, false, false, "|");

    public void print(Moment moment, Screen screen, Warnings warnings) {
        List<ShareView> shares = moment.shares();
        if (shares.isEmpty()) {
            warnings.warn(Location.NONE, "this run keeps no shares; they need priority/multifactor and accounting");
        }
        List<TableStyle.Column> columns = SacctOptions.items(ValueText.or(format, usualFormat(shares))).stream()
                .map(Sshare::column)
                .toList();
        TableStyle layout = new TableStyle(columns, style, screen.out());
        layout.printHeader();
        Map<String, List<ShareView>> children = shares.stream()
                .sorted(Comparator.comparing(
                                (ShareView row) -> !row.association().isUser())
                        .thenComparing(row -> row.association().account())
                        .thenComparing(row -> row.association().user()))
                .collect(Collectors.groupingBy(row -> row.association().parent()));
        visit(
                children,
                "",
                0,
                (row, depth) -> layout.printRow(columns.stream()
                        .map(column -> Harmless.line(cell(column, row, depth, moment)))
                        .toList()));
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

    private static TableStyle.Column column(String item) {
        String name = item.replaceFirst("%.*", "");
        return COLUMNS.stream()
                .filter(column -> !name.isEmpty() && column.header().regionMatches(true, 0, name, 0, name.length()))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "sshare: error: Invalid field requested: \"" + name + "\"",
                        Spelling.advice(
                                name,
                                COLUMNS.stream().map(TableStyle.Column::header).toList())))
                .resized(item);
    }

    private static String cell(TableStyle.Column column, ShareView row, int depth, Moment moment) {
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
        return Stream.of(ValueText.BUILT_IN_TRES, SacctOptions.items(further))
                .flatMap(List::stream)
                .distinct()
                .filter(name -> withZeros || amounts.has(name))
                .map(name -> name + "=" + amounts.get(name))
                .collect(Collectors.joining(","));
    }
}
