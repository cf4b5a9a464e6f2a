package dev.slurmlab.engine.internal.loading;

import dev.slurmlab.api.plugin.Gauge;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.PluginException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The site's listener plugins, and their figures under whole names. */
public final class Gauges {
    private static final Pattern WORD = Pattern.compile("\\w+");

    private final Map<String, Gauge> byPlugin = new LinkedHashMap<>();

    public Gauges(List<Plugin.Listen> plugins, PluginContext context, Broadcast listeners) {
        for (Plugin.Listen plugin : plugins) {
            Gauge gauge = plugin.create(context);
            byPlugin.put(plugin.name(), gauge);
            listeners.add(gauge);
        }
    }

    public Map<String, Double> columns(Job job) {
        return byPlugin.isEmpty() ? Map.of() : gather(gauge -> gauge.columns(job));
    }

    public Map<String, Double> metrics() {
        return gather(Gauge::metrics);
    }

    private Map<String, Double> gather(Function<Gauge, Map<String, Double>> figures) {
        Map<String, Double> all = new TreeMap<>();
        byPlugin.forEach((plugin, gauge) -> figures.apply(gauge).forEach((name, value) -> {
            if (name == null || value == null || !WORD.matcher(name).matches()) {
                throw new PluginException(
                        plugin,
                        "gave the figure '" + name + "'; it needs a value, and a name of letters, digits and _");
            }
            if (Double.isFinite(value)) {
                all.put(plugin.substring(plugin.indexOf('/') + 1).replaceAll("\\W", "_") + "." + name, value);
            }
        }));
        return all;
    }
}
