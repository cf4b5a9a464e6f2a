package dev.slurmlab.inspect.sreport;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.formats.energy.Energy;
import dev.slurmlab.inspect.printing.Commas;
import dev.slurmlab.inspect.printing.ParsableOptions;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.inspect.sreport.HourlyUsage.Owner;
import dev.slurmlab.store.query.Database;
import dev.slurmlab.store.query.JobQuery;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Slurm's sreport over a stored run: the utilisation of the cluster, and usage by account and user. */
public final class Sreport {
    private static final String RULE = "-".repeat(80);
    private static final String TRES_NAME = "TRES Name";

    private final Database run;
    private final Request request;
    private final Unit unit;
    private final boolean byResource;
    private final TimeSpan period;
    private final List<HourlyUsage> usages;
    private final List<Map<Owner, Long>> byOwner;
    private final Map<Owner, Long> joules = new HashMap<>();
    private final UsageTable table;

    /** What sreport was asked. */
    public static final class Options {
        @Parameters(
                arity = "1..*",
                paramLabel = "WORD",
                description =
                        "cluster Utilization, cluster AccountUtilizationByUser, cluster UserUtilizationByAccount or"
                                + " user Top; then any of start=, end=, accounts=, users=, topcount=, format=, tree and group.")
        private List<String> words = new ArrayList<>();

        @Option(
                names = "-t",
                paramLabel = "UNIT",
                description = "seconds, minutes (default), hours, percent, secper, minper or hourper.")
        private String unit = "minutes";

        @Option(
                names = {"-T", "--tres"},
                paramLabel = "LIST",
                description = "Report these resources, such as cpu,gres/gpu.")
        private String resources = "";

        @Mixin
        private final ParsableOptions parsable = new ParsableOptions();
    }

    private Sreport(Database run, Options options, ZoneId zone) {
        this.run = run;
        request = new Request(options.words);
        unit = Unit.parse(options.unit);
        byResource = !options.resources.isEmpty();
        period = request.period(run.began(), run.ended(), zone);
        table = new UsageTable(unit);
        if (run.total().isEmpty() && (unit.needsTotal() || request.report == Request.Report.UTILIZATION)) {
            throw new InputException(
                    "this history does not say how large the cluster is", "import it again with --config slurm.conf");
        }
        usages = resources(options.resources).stream()
                .map(name -> new HourlyUsage(run, name, period))
                .toList();
        Optional<Energy> energy = RunInputs.storedWatts(run);
        run.jobs(new JobQuery().everyRun().present(period)).forEach(job -> {
            usages.forEach(usage -> usage.add(job));
            if (job.started() && energy.isPresent()) {
                TimeSpan span = new TimeSpan(
                        job.start(), Math.max(job.start(), job.end() == Times.UNKNOWN ? run.ended() : job.end()));
                long seconds = job.elapsed(run.ended()) * period.shared(span) / Math.max(1, span.length());
                joules.merge(new Owner(job.account(), job.user()), energy.get().joules(job, seconds), Long::sum);
            }
        });
        byOwner = usages.stream().map(HourlyUsage::byOwner).toList();
    }

    public static void print(Path dir, Options options, ZoneId zone, PrintWriter out, Warnings warnings) {
        try (Database run = Database.open(dir)) {
            Sreport report = new Sreport(run, options, zone);
            if (run.isImported()
                    && run.outages().isEmpty()
                    && run.reservations().isEmpty()) {
                warnings.warn(
                        Location.NONE,
                        "this history has no outages or reservations, so any count as idle; 'import --config' takes them from sacctmgr's tables");
            }
            report.fill();
            report.table.print(
                    report.request.list("format"), options.parsable.style(), () -> report.printTitle(zone, out), out);
        }
    }

    private List<String> resources(String list) {
        if (list.equalsIgnoreCase("all") && !run.total().isEmpty()) {
            return run.total().names();
        }
        List<String> names = Commas.items(list.toLowerCase(Locale.ROOT));
        for (String name : names) {
            if (!name.matches("cpu|mem|node|billing|\\w+/.+")) {
                throw new InputException(
                        "No valid TRES given: " + name,
                        name.equals("energy")
                                ? "it is the column Energy, of AccountUtilizationByUser and user top"
                                : "name some such as cpu, mem, node or gres/gpu");
            }
        }
        return names.isEmpty() ? List.of(Tres.CPU) : names;
    }

    private void fill() {
        table.column("Cluster", 9);
        switch (request.report) {
            case UTILIZATION -> fillUtilization();
            case ACCOUNTS_BY_USER -> fillAccounts();
            case USERS_BY_ACCOUNT -> fillUsers(Integer.MAX_VALUE);
            case TOP_USERS -> fillUsers(request.topCount());
        }
    }

    private void fillUtilization() {
        if (byResource) {
            table.column(TRES_NAME, 14);
        }
        table.amountColumns(HourlyUsage.STATES);
        for (HourlyUsage usage : usages) {
            UsageTable row = newRow(usage);
            Iterator<Long> times = usage.breakdown().iterator();
            HourlyUsage.STATES.forEach(state -> row.amount(state, times.next(), usage.reported()));
        }
    }

    private void fillAccounts() {
        boolean tree = request.has("tree");
        table.column("Account", tree ? -20 : 15).column("Login", 9).column("Proper Name", 15);
        declareUsage();
        for (OwnerOrder.Entry entry : entries()) {
            String indent = tree ? " ".repeat(entry.depth()) : "";
            addUsage(indent + entry.owner().account(), entry.owner().user(), entry.members());
        }
    }

    private void fillUsers(int most) {
        table.column("Login", 9).column("Proper Name", 15).column("Account", 15);
        declareUsage();
        Map<Owner, List<Owner>> rows = new LinkedHashMap<>();
        for (OwnerOrder.Entry entry : entries()) {
            Owner owner = entry.owner();
            if (!owner.user().isEmpty()) {
                Owner key = request.has("group") ? new Owner("", owner.user()) : owner;
                rows.computeIfAbsent(key, each -> new ArrayList<>()).add(owner);
            }
        }
        rows.values().stream()
                .sorted(Comparator.comparingLong(members -> -used(0, members)))
                .limit(most)
                .forEach(members -> addUsage(
                        members.stream().map(Owner::account).collect(Collectors.joining(", ")),
                        members.get(0).user(),
                        members));
    }

    private List<OwnerOrder.Entry> entries() {
        return new OwnerOrder(run.associations(), byOwner.get(0).keySet())
                .entries().stream()
                        .filter(entry -> request.admits("users", entry.owner().user()))
                        .filter(entry -> entry.path().stream().anyMatch(account -> request.admits("accounts", account)))
                        .toList();
    }

    private void declareUsage() {
        if (byResource) {
            table.column(TRES_NAME, 14).amountColumns(List.of("Used"));
        } else {
            table.amountColumns(List.of("Used", "Energy"));
        }
    }

    private void addUsage(String account, String user, List<Owner> members) {
        for (int i = 0; i < usages.size(); i++) {
            newRow(usages.get(i))
                    .text("Account", account)
                    .text("Login", user)
                    .amount("Used", used(i, members), usages.get(i).reported())
                    .amount(
                            "Energy",
                            members.stream()
                                    .mapToLong(owner -> joules.getOrDefault(owner, 0L))
                                    .sum(),
                            joules.values().stream().mapToLong(Long::longValue).sum());
        }
    }

    private long used(int resource, List<Owner> members) {
        return members.stream()
                .mapToLong(owner -> byOwner.get(resource).getOrDefault(owner, 0L))
                .sum();
    }

    private UsageTable newRow(HourlyUsage usage) {
        return table.newRow().text("Cluster", run.clusterName()).text(TRES_NAME, usage.resource);
    }

    private void printTitle(ZoneId zone, PrintWriter out) {
        String dates = Times.format(period.start(), zone) + " - " + Times.format(period.end() - 1, zone);
        String length = dates + " (" + period.length() + " secs)";
        String title = switch (request.report) {
            case UTILIZATION -> "Cluster Utilization " + dates;
            case ACCOUNTS_BY_USER -> "Cluster/Account/User Utilization " + length;
            case USERS_BY_ACCOUNT -> "Cluster/User/Account Utilization " + length;
            case TOP_USERS -> "Top " + request.topCount() + " Users " + length;
        };
        out.print(RULE + "\n" + title + "\nUsage reported in " + unit.describe(byResource ? "TRES" : "CPU") + "\n"
                + RULE + "\n");
    }
}
