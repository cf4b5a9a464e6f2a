package dev.slurmlab.engine.internal.builtin;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.plugin.PreemptPolicy;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** preempt/qos: a job may displace those whose QOS is in its own QOS's Preempt list. */
public final class QosPreemption implements Plugin.Preempt {
    @Override
    public String name() {
        return "preempt/qos";
    }

    @Override
    public String description() {
        return "Jobs displace those whose QOS their own lists under Preempt";
    }

    @Override
    public Set<String> options() {
        return Set.of("PreemptMode");
    }

    @Override
    public PreemptPolicy create(PluginContext context) {
        return new Policy(context.site());
    }

    /** One QOS's part in preemption; {@code depth} is the longest chain of QOS above it. */
    private record Rule(PreemptMode mode, boolean within, int depth) {}

    private static final class Policy implements PreemptPolicy {
        private final Map<String, Rule> rules = new HashMap<>();
        private final Map<String, Integer> depths = new HashMap<>();
        private final Rule unlisted;
        private final boolean anyWithin;

        Policy(Site site) {
            PreemptMode global = PreemptModes.global(site);
            boolean within = site.settings().options("PreemptMode").has("WITHIN");
            unlisted = new Rule(global, within, 0);
            for (Qos qos : site.accounts().qos()) {
                Setting mode = new Setting("PreemptMode", qos.preemptMode(), Location.of("QOS " + qos.name()));
                // On a QOS, OFF is only another spelling of the cluster's mode.
                PreemptMode own = PreemptModes.read(mode, global, site);
                rules.put(
                        qos.name(),
                        new Rule(
                                own == PreemptMode.OFF ? global : own,
                                within || mode.asList().stream().anyMatch("WITHIN"::equalsIgnoreCase),
                                depth(qos, site.accounts().qos())));
            }
            anyWithin = within || rules.values().stream().anyMatch(Rule::within);
        }

        private int depth(Qos qos, List<Qos> all) {
            Integer known = depths.putIfAbsent(qos.name(), -1);
            if (known != null && known < 0) {
                throw new InputException(
                        Location.of("QOS " + qos.name()),
                        "it can preempt itself through other QOS",
                        "break the loop in the Preempt lists");
            }
            int depth = known != null
                    ? known
                    : all.stream()
                            .filter(other -> !other.name().equals(qos.name())
                                    && other.preempt().contains(qos.name()))
                            .mapToInt(other -> 1 + depth(other, all))
                            .reduce(0, Math::max);
            depths.put(qos.name(), depth);
            return depth;
        }

        private Rule rule(QueueEntry entry) {
            return rules.getOrDefault(entry.job().qos().name(), unlisted);
        }

        @Override
        public boolean mayPreempt(QueueEntry preemptor, QueueEntry victim) {
            Qos own = preemptor.job().qos();
            String other = victim.job().qos().name();
            return own.name().equals(other)
                    ? rule(preemptor).within && preemptor.priority() > victim.priority()
                    : own.preempt().contains(other);
        }

        @Override
        public PreemptMode mode(QueueEntry victim) {
            return rule(victim).mode;
        }

        @Override
        public long rank(QueueEntry victim) {
            return victim.job().qos().priority();
        }

        @Override
        public long graceTime(QueueEntry victim) {
            return victim.job().qos().graceTime();
        }

        // Slurm compares pairs, which gives no total order. Moving the preemptable back keeps the rest by priority.
        @Override
        public int precedence(QueueEntry entry) {
            return -rule(entry).depth;
        }

        @Override
        public boolean canPreempt(QueueEntry entry) {
            return rule(entry).within || !entry.job().qos().preempt().isEmpty();
        }

        @Override
        public boolean goesByPartitionAndQos() {
            return !anyWithin;
        }
    }
}
