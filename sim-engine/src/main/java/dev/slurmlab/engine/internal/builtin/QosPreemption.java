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
import java.util.HashSet;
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

    /** One QOS's part in preemption. */
    private record Rule(PreemptMode mode, boolean within) {}

    private static final class Policy implements PreemptPolicy {
        private final Map<String, Rule> rules = new HashMap<>();
        private final Set<String> loopFree = new HashSet<>();
        private final Rule unlisted;
        private final boolean anyWithin;

        Policy(Site site) {
            PreemptMode global = PreemptModes.global(site);
            boolean within = site.settings().options("PreemptMode").has("WITHIN");
            unlisted = new Rule(global, within);
            for (Qos qos : site.accounts().qos()) {
                Setting mode = new Setting("PreemptMode", qos.preemptMode(), Location.of("QOS " + qos.name()));
                // On a QOS, OFF is only another spelling of the cluster's mode.
                PreemptMode own = PreemptModes.read(mode, global, site);
                rules.put(
                        qos.name(),
                        new Rule(
                                own == PreemptMode.OFF ? global : own,
                                within || mode.asList().stream().anyMatch("WITHIN"::equalsIgnoreCase)));
                refuseLoop(qos.name(), site.accounts().qos(), new HashSet<>());
            }
            anyWithin = within || rules.values().stream().anyMatch(Rule::within);
        }

        private void refuseLoop(String name, List<Qos> all, Set<String> path) {
            if (loopFree.contains(name)) {
                return;
            }
            if (!path.add(name)) {
                throw new InputException(
                        Location.of("QOS " + name),
                        "it can preempt itself through other QOS",
                        "break the loop in the Preempt lists");
            }
            all.stream()
                    .filter(other ->
                            !other.name().equals(name) && other.preempt().contains(name))
                    .forEach(other -> refuseLoop(other.name(), all, path));
            loopFree.add(name);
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

        @Override
        public boolean overtakes(QueueEntry first, QueueEntry second) {
            String other = second.job().qos().name();
            return !first.job().qos().name().equals(other)
                    && first.job().qos().preempt().contains(other);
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
