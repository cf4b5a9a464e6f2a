package dev.slurmlab.engine.internal.loading;

import com.google.common.collect.Streams;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The plugins that each change one thing, and leave the rest of Slurm as it is. Most sites have none. */
public record Hooks(
        List<Plugin.Filter> filters,
        Optional<Plugin.Score> score,
        Optional<Plugin.Predict> predict,
        Optional<Plugin.Order> order,
        Optional<Plugin.Factor> factor,
        List<Plugin.Listen> listeners) {

    static Hooks of(Settings settings, Catalog catalog) {
        return new Hooks(
                all(Plugin.Filter.class, PluginKind.FILTER, settings, catalog),
                one(PluginKind.SCORE, settings).map(line -> catalog.named(Plugin.Score.class, line)),
                one(PluginKind.PREDICT, settings).map(line -> catalog.named(Plugin.Predict.class, line)),
                one(PluginKind.ORDER, settings).map(line -> catalog.named(Plugin.Order.class, line)),
                // Real sites name plugins of their own here, written for Slurm.
                one(PluginKind.FACTOR, settings).flatMap(line -> catalog.find(Plugin.Factor.class, line.value())),
                all(Plugin.Listen.class, PluginKind.LISTEN, settings, catalog));
    }

    private static <P extends Plugin> List<P> all(Class<P> type, PluginKind kind, Settings settings, Catalog catalog) {
        return kind.named(settings).stream()
                .distinct()
                .map(line -> catalog.named(type, line))
                .toList();
    }

    private static Optional<Setting> one(PluginKind kind, Settings settings) {
        List<Setting> named = kind.named(settings);
        if (named.size() > 1) {
            throw settings.get(kind.key()).orElseThrow().invalid("names more than one plugin", "keep one of them");
        }
        return named.stream().findFirst();
    }

    Stream<Plugin> all() {
        return Streams.concat(
                filters.stream(),
                score.stream(),
                predict.stream(),
                order.stream(),
                factor.stream(),
                listeners.stream());
    }

    /** Whether a hook may answer differently from one second to the next, with no event between. */
    public boolean dependOnTime() {
        return !filters.isEmpty() || score.isPresent() || order.isPresent();
    }

    /** Whether a hook may treat two entries differently that ask for the same. */
    public boolean tellEntriesApart() {
        return !filters.isEmpty() || predict.isPresent();
    }
}
