package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.internal.accounts.ScriptWriter;
import dev.slurmlab.formats.internal.accounts.UsersSim;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.TextFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The normalised files of a site. They are a stored format: what is written today must always be read. */
public final class SiteText {
    static final String SLURM_CONF = Catalogue.SLURM_CONF;
    static final String SIM_CONF = Catalogue.SIM_CONF;
    static final String GRES_CONF = "gres.conf";

    static final String ACCOUNTS = "sacctmgr.script";
    static final String USERS = "users.sim";
    static final String COMMANDS = "commands.sim";

    private SiteText() {}

    public static Map<String, String> write(Site site) {
        Map<String, String> files = new LinkedHashMap<>();
        Cluster cluster = site.cluster();
        Stream<String> records = Stream.concat(
                nodeLines(cluster).stream(), cluster.partitions().stream().map(SiteText::line));
        files.put(SLURM_CONF, text(Stream.concat(globals(site, false), records)));
        files.put(SIM_CONF, text(globals(site, true)));
        files.putAll(TopologyFiles.write(cluster.topologies()));
        files.put(USERS, text(site.accounts().users().stream().map(UsersSim::toLine)));
        files.put(
                ACCOUNTS,
                text(ScriptWriter.lines(site.accounts(), site.settings().text("ClusterName", "cluster")).stream()));
        files.put(COMMANDS, text(site.commands().stream().map(SiteCommands::toLine)));
        files.values().removeIf(String::isEmpty);
        files.putAll(SubmitScripts.write(site.scripts()));
        return Collections.unmodifiableMap(files);
    }

    public static Site read(Map<String, String> files, List<String> overrides, ReadOptions options) {
        Function<String, Optional<TextFile>> file =
                name -> Optional.ofNullable(files.get(name)).map(text -> TextFile.ofText(name, text));
        SiteDraft draft = new SiteDraft(Location.of(SLURM_CONF), ExportConf.NONE, options);
        file.apply(SLURM_CONF).map(ConfReader::read).ifPresent(draft::addConf);
        draft.addCompanions(file, ConfReader::read, text -> text);
        file.apply(ACCOUNTS).ifPresent(draft::addAccounts);
        return draft.build(new Overrides(overrides)).site().toBuilder()
                .scripts(SubmitScripts.read(files))
                .build();
    }

    public static Site override(Site site, List<String> overrides, Warnings warnings) {
        return overrides.isEmpty() ? site : SiteDraft.override(site, new Overrides(overrides), warnings);
    }

    /** Whether an override changes a node, partition, QOS, account or user, rather than a global key. */
    public static boolean editsEntity(String override) {
        return new Overrides(List.of(override)).editsEntities();
    }

    private static String text(Stream<String> lines) {
        return lines.map(line -> line + "\n").collect(Collectors.joining());
    }

    private static Stream<String> globals(Site site, boolean ofSimConf) {
        return site.settings().all().stream()
                .filter(setting ->
                        Catalogue.find(Catalogue.SIM_CONF, setting.key()).isPresent() == ofSimConf)
                .map(setting -> ConfLine.word(setting.key(), setting.value()));
    }

    private static List<String> nodeLines(Cluster cluster) {
        Map<Node, List<String>> namesByModel = new LinkedHashMap<>();
        cluster.nodes().stream()
                .sorted(Comparator.comparingInt(Node::group))
                .forEach(node -> namesByModel
                        .computeIfAbsent(node.toBuilder().name("").build(), model -> new ArrayList<>())
                        .add(node.name()));
        List<String> lines = new ArrayList<>();
        int impliedGroup = 0;
        for (Map.Entry<Node, List<String>> entry : namesByModel.entrySet()) {
            Node model = entry.getKey();
            List<Setting> line =
                    new ArrayList<>(List.of(Attributes.of(Catalogue.NODE, HostList.compress(entry.getValue()))));
            line.addAll(NodeRecords.toSettings(model));
            if (model.group() != impliedGroup) {
                line.add(Attributes.of("Group", model.group()));
            }
            impliedGroup = model.group() + 1;
            lines.add(ConfLine.words(line));
        }
        return lines;
    }

    private static String line(Partition partition) {
        List<Setting> line = new ArrayList<>(List.of(
                Attributes.of(Catalogue.PARTITION, partition.name()),
                Attributes.of("Nodes", HostList.compress(partition.nodes()))));
        line.addAll(PartitionRecords.toSettings(partition));
        return ConfLine.words(line);
    }
}
