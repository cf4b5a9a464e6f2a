package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.Topology;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.formats.energy.Energy;
import dev.slurmlab.formats.energy.Tariff;
import dev.slurmlab.formats.history.Export;
import dev.slurmlab.formats.internal.accounts.AccountBook;
import dev.slurmlab.formats.internal.accounts.AccountFiles;
import dev.slurmlab.formats.internal.accounts.UsersSim;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.TextFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Collects what the files of a site say, and makes a {@link Site} of it. */
final class SiteDraft {
    private final GlobalKeys globals = new GlobalKeys(List.of());
    private final List<ConfLine> records = new ArrayList<>();
    private final List<ConfLine> gres = new ArrayList<>();
    private final TopologyFiles topology = new TopologyFiles();
    private final List<AdminCommand> commands = new ArrayList<>();
    private final List<TextFile> accountFiles = new ArrayList<>();
    private final List<TextFile> foundFiles = new ArrayList<>();
    private final List<ConfLine> snapshotStates = new ArrayList<>();
    private final Map<String, Long> outSince = new HashMap<>();
    private final AccountBook book = new AccountBook();
    private final Location source;
    private final ExportConf export;
    private final ReadOptions options;
    private List<ConfLine> main = List.of();

    private long shownAt = Times.UNKNOWN;

    /** {@code source} is blamed for what is missing. */
    SiteDraft(Location source, ExportConf export, ReadOptions options) {
        this.source = source;
        this.export = export;
        this.options = options;
    }

    /** Takes lines of slurm.conf or sim.conf. */
    void addConf(List<ConfLine> lines) {
        for (ConfLine line : lines) {
            if (Catalogue.RECORDS.stream().anyMatch(line::is)) {
                records.add(line);
                ConfigLimits.check(
                        records.size(), ConfigLimits.RECORDS, "lines of nodes and partitions", line.location());
            } else if (line.is("FrontendName")) {
                globals.put(line.head());
            } else {
                line.all().forEach(globals::put);
            }
        }
    }

    /** Takes the lines of a site's own slurm.conf, which may date it. */
    void addMain(List<ConfLine> lines) {
        main = lines;
        addConf(lines);
    }

    /** Notes when scontrol showed the configuration. */
    void shownAt(long time) {
        shownAt = time;
    }

    /** When the site was exported, or {@link Times#UNKNOWN}. */
    long exportedAt() {
        return export.exportedAt() == Times.UNKNOWN ? shownAt : export.exportedAt();
    }

    /** Takes the files that stand beside slurm.conf, in a folder or in a stored site. {@code find} looks for one by name. */
    <T> void addCompanions(
            Function<String, Optional<T>> find, Function<T, List<ConfLine>> lines, Function<T, TextFile> text) {
        find.apply(SiteText.SIM_CONF).map(lines).ifPresent(this::addConf);
        find.apply(SiteText.GRES_CONF).map(lines).ifPresent(gres::addAll);
        find.apply(TopologyFiles.CONF).ifPresent(file -> topology.addLines(() -> lines.apply(file)));
        find.apply(TopologyFiles.YAML).map(text).ifPresent(topology::addYaml);
        find.apply(SiteText.COMMANDS)
                .map(lines)
                .orElse(List.of())
                .forEach(line -> addCommand(SiteCommands.fromLine(line)));
        find.apply(SiteText.USERS).map(text).ifPresent(file -> UsersSim.read(file, book));
    }

    void addTopology(ConfLine line) {
        topology.addLines(() -> List.of(line));
    }

    void addCommand(AdminCommand command) {
        commands.add(command);
    }

    /** Takes a DownNodes line for a state that scontrol saw at one moment, and that began at {@code since} if that is known. */
    void addSnapshotState(ConfLine line, long since) {
        if (since != Times.UNKNOWN) {
            outSince.put(line.head().value(), since);
        }
        snapshotStates.add(line);
    }

    void addAccounts(TextFile file) {
        accountFiles.add(file);
    }

    /** Takes an account file that nobody named, and that may be another cluster's. */
    void addFoundAccounts(TextFile file) {
        foundFiles.add(file);
        accountFiles.add(file);
    }

    GlobalKeys globals() {
        return globals;
    }

    SiteFolder.Contents build(Overrides overrides) {
        overrides.applyTo(globals);
        if (globals.get("SlurmVersion").isEmpty()) {
            ReleaseDating.of(main, options.warnings()).ifPresent(globals::put);
        }
        Settings settings = globals.resolve(options.warnings());
        String name = settings.text("ClusterName", "");
        for (TextFile file : foundFiles) {
            // In a folder of exports the tables are the site's own, and it is the name that is wrong.
            if (!main.isEmpty() && AccountFiles.isOfOtherClusters(file, name)) {
                options.warnings()
                        .warn(
                                file.location(),
                                "this account file is not read, for none of its clusters is the ClusterName " + name);
                accountFiles.remove(file);
            }
        }
        List<AdminCommand> all = new ArrayList<>(AccountFiles.read(accountFiles, commands, name, book, options));
        // A log of outages has those that were going on, too.
        Set<String> logged = all.stream()
                .filter(command -> command.verb() == AdminCommand.Verb.UPDATE_NODE)
                .flatMap(command -> command.targets().stream())
                .collect(Collectors.toSet());
        snapshotStates.removeIf(line -> logged.contains(line.head().value()));
        records.addAll(snapshotStates);
        all.sort(Comparator.comparingLong(AdminCommand::time));
        Site site = Site.builder(cluster(settings))
                .settings(settings)
                .commands(all)
                .zone(options.zone())
                .build();
        Export facts = new Export(
                exportedAt(),
                export.window(),
                accountFiles.stream().anyMatch(AccountFiles::showsUsage),
                book.takeDeleted(),
                outSince,
                export.hidden());
        return new SiteFolder.Contents(
                finish(site, book, overrides, options.warnings()),
                facts,
                snapshotStates.stream().map(ConfLine::head).toList());
    }

    static Site override(Site site, Overrides overrides, Warnings warnings) {
        GlobalKeys globals = new GlobalKeys(site.settings().all());
        overrides.applyTo(globals);
        Settings settings = globals.resolve(warnings);
        Cluster old = site.cluster();
        List<Topology> topologies = TopologyFiles.after(site, settings);
        Cluster cluster =
                topologies.equals(old.topologies()) ? old : Cluster.of(old.nodes(), old.partitions(), topologies);
        return finish(
                site.toBuilder().settings(settings).cluster(cluster).build(),
                AccountBook.of(site.accounts()),
                overrides,
                warnings);
    }

    private static Site finish(Site draft, AccountBook book, Overrides overrides, Warnings warnings) {
        Site site = edited(
                draft.toBuilder()
                        .settings(Tariff.withSeries(draft.settings(), draft.zone()))
                        .build(),
                book,
                overrides,
                warnings);
        Energy.of(site).ifPresent(energy -> energy.warnOfGaps(warnings));
        return site;
    }

    private static Site edited(Site site, AccountBook book, Overrides overrides, Warnings warnings) {
        Cluster cluster = overrides.applyTo(site.cluster(), warnings);
        // A partition's QOS asks for accounting, unless that is turned off by name.
        if (site.hasAccounting() || !site.settings().has("AccountingStorageType")) {
            cluster.partitions().forEach(partition -> mentionQos(partition, book));
        }
        book.endOfFiles();
        overrides.applyTo(book);
        // Reading these now reports a mistake in them before anything else is done.
        site.release();
        site.licenses();
        cluster.partitions().forEach(cluster::topology);
        return site.toBuilder()
                .cluster(cluster)
                .accounts(book.toAccounts(warnings))
                .commands(SiteCommands.onExistingNodes(site.commands(), cluster, warnings))
                .build();
    }

    private static void mentionQos(Partition partition, AccountBook book) {
        if (!partition.qos().isEmpty()) {
            book.mentionQos(partition.qos());
        }
        partition.options().get("AllowQos").ifPresent(list -> list.asList().forEach(book::mentionQos));
    }

    private Cluster cluster(Settings settings) {
        Hosts hosts = new Hosts();
        NodeDefinitions nodes = new NodeDefinitions(hosts, options.warnings());
        lines(Catalogue.NODE).forEach(nodes::define);
        if (nodes.all().isEmpty()) {
            long partitions = lines(Catalogue.PARTITION)
                    .filter(line -> !line.head().value().equalsIgnoreCase("DEFAULT"))
                    .count();
            throw new InputException(
                    source,
                    "no nodes are defined" + (partitions > 0 ? " for its " + partitions + " partitions" : ""),
                    "add NodeName lines to slurm.conf; exports of scontrol need that of 'scontrol show node' in their folder");
        }
        GresConf.apply(gres, nodes, hosts, options.warnings());
        nodes.all().stream()
                .filter(node -> node.restrictedCoresPerGpu() > 0
                        && node.sockets() > 1
                        && node.devices().isEmpty())
                .findFirst()
                .ifPresent(node -> options.warnings()
                        .warn(
                                source,
                                "RestrictedCoresPerGPU on " + node.name()
                                        + " needs Cores in gres.conf; its cores are taken evenly from the sockets"));
        lines("DownNodes").forEach(nodes::markDown);
        lines("NodeSet").forEach(nodes::defineSet);
        PartitionTable partitions = new PartitionTable(nodes, options);
        lines(Catalogue.PARTITION).forEach(partitions::define);
        if (partitions.all().isEmpty()) {
            throw new InputException(
                    source, "no partition is defined", "add a line such as PartitionName=batch Nodes=ALL Default=YES");
        }
        return Cluster.of(nodes.all(), partitions.all(), topology.read(settings, nodes, hosts, options.warnings()));
    }

    private Stream<ConfLine> lines(String kind) {
        return records.stream().filter(line -> line.is(kind));
    }
}
