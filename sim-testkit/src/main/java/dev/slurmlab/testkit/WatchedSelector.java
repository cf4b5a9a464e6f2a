package dev.slurmlab.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.plugin.Victim;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A selector whose every placement is cross-examined. */
final class WatchedSelector extends StandIn implements Plugin.Select {
    private final Plugin.Select plugin;

    WatchedSelector(Plugin.Select plugin) {
        super(plugin);
        this.plugin = plugin;
    }

    @Override
    public NodeSelector create(SelectContext context) {
        NodeSelector selector = plugin.create(context);
        Object watched = Proxy.newProxyInstance(
                NodeSelector.class.getClassLoader(),
                new Class<?>[] {NodeSelector.class},
                (proxy, method, arguments) -> {
                    try {
                        Object answer = method.invoke(selector, arguments);
                        return answer instanceof Fitter fitter ? new WatchedFitter(fitter, context) : answer;
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
        return (NodeSelector) watched;
    }

    private record WatchedFitter(Fitter fitter, SelectContext context) implements Fitter {
        @Override
        public boolean canEverRun(NodeMask candidates) {
            return fitter.canEverRun(candidates);
        }

        @Override
        public boolean mayFitNow(NodeMask candidates) {
            examine(candidates, List.of());
            return fitter.mayFitNow(candidates);
        }

        @Override
        public @Nullable Allocation place(NodeMask candidates, List<Victim> victims) {
            examine(candidates, victims);
            return fitter.place(candidates, victims);
        }

        @Override
        public long willRun(
                NodeMask candidates, List<Victim> victims, long trialTime, long giveUpAfter, Estimate answer) {
            return fitter.willRun(candidates, victims, trialTime, giveUpAfter, answer);
        }

        private void examine(NodeMask candidates, List<Victim> victims) {
            NodeMask given = candidates.copy();
            Allocation placed = fitter.place(given, victims);
            assertThat(String.valueOf(fitter.place(given, victims)))
                    .as("place, asked again")
                    .isEqualTo(String.valueOf(placed));
            if (placed != null) {
                assertThat(given.containsAll(placed.nodes()))
                        .as("place keeps to the candidates")
                        .isTrue();
                assertThat(!victims.isEmpty() || fitter.mayFitNow(given))
                        .as("mayFitNow where place succeeds")
                        .isTrue();
            }
            examineWillRun(given, victims, placed != null);
            examineSubsets(given);
            assertThat(given).as("the candidates afterwards").isEqualTo(candidates);
        }

        private void examineWillRun(NodeMask given, List<Victim> victims, boolean fitsNow) {
            long now = context.now();
            Estimate estimate = new Estimate(given.size());
            long time = fitter.willRun(given, victims, now, Times.NEVER, estimate);
            assertThat(time).as("willRun").isGreaterThanOrEqualTo(now);
            assertThat(!fitsNow || time == now)
                    .as("willRun says now where place succeeds")
                    .isTrue();
            if (time != Times.NEVER) {
                assertThat(!estimate.nodes().isEmpty() && given.containsAll(estimate.nodes()))
                        .as("willRun chooses some of the candidates")
                        .isTrue();
                assertThat(fitter.willRun(given, victims, now, time, estimate))
                        .as("willRun, when the caller can just use its answer")
                        .isEqualTo(time);
            }
        }

        private void examineSubsets(NodeMask given) {
            NodeMask fewer = given.copy();
            while (!fitter.mayFitNow(given) && !fewer.isEmpty()) {
                fewer.remove(fewer.next(0));
                assertThat(fitter.mayFitNow(fewer))
                        .as("mayFitNow on fewer nodes than it refused")
                        .isFalse();
                assertThat(fitter.place(fewer, List.of()))
                        .as("place on fewer nodes than mayFitNow refused")
                        .isNull();
            }
        }
    }
}
