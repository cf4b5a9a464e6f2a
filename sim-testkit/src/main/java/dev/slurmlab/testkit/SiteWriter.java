package dev.slurmlab.testkit;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.testkit.Sketch.Item;
import dev.slurmlab.testkit.Vocabulary.Place;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes out the site of a {@link Sketch} as Slurm's files, and reads it as a user's would be. */
final class SiteWriter {
    private static final List<String> QOS = List.of("low", "normal", "high");
    private static final List<String> SHARES = List.of("1", "1", "2", "5", "10", "0", "parent");
    private static final int USER_NAMES = 4;
    private static final int NODES_PER_SWITCH = 3;

    private final Sketch sketch;
    private final Wording wording;
    private final int nodes;
    private final List<Item> partitions;

    SiteWriter(Sketch sketch, Wording wording) {
        this.sketch = sketch;
        this.wording = wording;
        nodes = sketch.nodeGroups().stream().mapToInt(group -> group.number(0)).sum();
        partitions = wording.uses(Feature.PARTITIONS)
                ? sketch.partitions()
                : sketch.partitions().subList(0, 1);
        wording.define("node", numbered("n", nodes));
        wording.define(
                "nodes",
                IntStream.rangeClosed(1, nodes)
                        .mapToObj(first -> range(first, first + 1))
                        .toList());
        wording.define("partition", numbered("p", partitions.size()));
        wording.define(
                "user", numbered("u", Math.min(USER_NAMES, sketch.tree().users().size())));
        wording.define(
                "account", sketch.tree().users().stream().map(this::accountOf).toList());
    }

    /** The site, with {@code fixed} in place of whatever was drawn for the same keys. */
    Site site(Settings fixed) {
        String slurmConf = settings(fixed) + nodeLines() + partitionLines();
        return Texts.site(slurmConf, qosLines() + associationLines(), topology());
    }

    private String settings(Settings fixed) {
        List<String> options = new ArrayList<>(List.of(
                "SelectType=" + ReferenceSelector.NAME, "SchedulerType=sched/builtin", "PriorityType=priority/basic"));
        String selector = fixed.text("SelectType", ReferenceSelector.NAME);
        options.addAll(selectParameters(selector));
        options.addAll(wording.options(sketch.settings(), Place.SETTING));
        fixed.all().forEach(setting -> options.add(setting.toString()));
        Map<String, String> lines = new LinkedHashMap<>();
        Wording.byKey(options).forEach((key, word) -> {
            int dot = key.indexOf('.');
            if (dot < 0) {
                lines.put(key, word.substring(key.length() + 1));
            } else {
                lines.merge(key.substring(0, dot), word.substring(dot + 1), (list, item) -> list + "," + item);
            }
        });
        return lines.entrySet().stream()
                .map(line -> line.getKey() + "=" + line.getValue() + "\n")
                .collect(Collectors.joining());
    }

    private List<String> selectParameters(String selector) {
        boolean memory = wording.uses(Feature.MEMORY);
        if (selector.equals("select/linear")) {
            return memory ? List.of("SelectTypeParameters=CR_Memory") : List.of();
        }
        String unit = wording.uses(Feature.PLACEMENT) ? "{CR_CPU CR_Core CR_Socket}" : "CR_Core";
        return List.of(wording.fill(
                "SelectTypeParameters=" + unit + (memory ? "_Memory" : ""), new SplittableRandom(sketch.seed())));
    }

    private String nodeLines() {
        StringBuilder lines = new StringBuilder();
        int first = 1;
        for (Item group : sketch.nodeGroups()) {
            List<String> options = new ArrayList<>(
                    List.of("Sockets=" + group.number(1), "CoresPerSocket=" + group.number(2), "RealMemory=8000"));
            options.addAll(wording.options(group, Place.NODE));
            lines.append(Wording.line("NodeName=" + range(first, first + group.number(0) - 1), options));
            first += group.number(0);
        }
        return lines.toString();
    }

    private String partitionLines() {
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < partitions.size(); i++) {
            Item partition = partitions.get(i);
            int first = 1 + partition.number(0) % nodes;
            String members = i == 0 ? "ALL Default=YES" : range(first, first + partition.number(1));
            lines.append(Wording.line(
                    "PartitionName=p" + (i + 1) + " Nodes=" + members, wording.options(partition, Place.PARTITION)));
        }
        return lines.toString();
    }

    private String topology() {
        if (!wording.uses(Feature.TOPOLOGY)) {
            return "";
        }
        int leaves = (nodes + NODES_PER_SWITCH - 1) / NODES_PER_SWITCH;
        StringBuilder lines = new StringBuilder();
        for (int leaf = 1; leaf <= leaves; leaf++) {
            int last = leaf * NODES_PER_SWITCH;
            lines.append("SwitchName=s" + leaf + " Nodes=" + range(last - NODES_PER_SWITCH + 1, last) + "\n");
        }
        return lines + "SwitchName=top Switches=s[1-" + leaves + "]\n";
    }

    private String qosLines() {
        StringBuilder lines = new StringBuilder();
        for (int i = 0; wording.uses(Feature.QOS) && i < QOS.size(); i++) {
            List<String> options = wording.options(sketch.tree().qos().get(i), Place.QOS);
            if (i > 0 && wording.uses(Feature.PREEMPTION)) {
                options.add("Preempt=" + String.join(",", QOS.subList(0, i)));
            }
            String name = QOS.get(i);
            lines.append(Wording.line(name.equals(Qos.NORMAL) ? "modify qos normal set" : "add qos " + name, options));
        }
        return lines.toString();
    }

    private String associationLines() {
        StringBuilder lines = new StringBuilder();
        List<Item> accounts = sketch.tree().accounts();
        for (int i = 0; i < accounts.size(); i++) {
            String parent = account(accounts.get(i).number(0) % (i + 1));
            lines.append(association("add account " + account(i + 1) + " Parent=" + parent, accounts.get(i)));
        }
        Set<String> heads = new HashSet<>();
        List<Item> users = sketch.tree().users();
        for (int i = 0; i < users.size(); i++) {
            String head = "add user u" + (i % USER_NAMES + 1) + " Account=" + accountOf(users.get(i));
            if (heads.add(head)) {
                lines.append(
                        association(head + (wording.uses(Feature.QOS) ? " QOS=normal,low,high" : ""), users.get(i)));
            }
        }
        return lines.toString();
    }

    private String association(String head, Item item) {
        return Wording.line(
                head + " Fairshare=" + SHARES.get(item.number(1)), wording.options(item, Place.ASSOCIATION));
    }

    private String accountOf(Item user) {
        return account(user.number(0) % (sketch.tree().accounts().size() + 1));
    }

    private static String account(int number) {
        return number == 0 ? Association.ROOT : "a" + number;
    }

    private String range(int first, int last) {
        return first >= Math.min(last, nodes) ? "n" + first : "n[" + first + "-" + Math.min(last, nodes) + "]";
    }

    private static List<String> numbered(String prefix, int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> prefix + number)
                .toList();
    }
}
