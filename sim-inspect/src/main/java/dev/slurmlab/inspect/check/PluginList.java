package dev.slurmlab.inspect.check;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginKind;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.output.TextTable;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.List;

/** The plugins that a slurm.conf may name. */
public final class PluginList {
    private final List<Row> rows;

    /** {@code key} is the line of slurm.conf that names the plugin. */
    public record Row(String key, String name, String description, List<String> options) {}

    public PluginList(List<Plugin> plugins) {
        rows = plugins.stream()
                .map(plugin -> new Row(
                        PluginKind.of(plugin).key(),
                        plugin.name(),
                        plugin.description(),
                        plugin.options().stream().sorted().toList()))
                .sorted(Comparator.comparing(Row::key).thenComparing(Row::name))
                .toList();
    }

    public Json toJson() {
        return Json.object().put("plugins", rows);
    }

    public void print(PrintWriter out, boolean withOptions) {
        TextTable table = TextTable.of("Key", "Plugin", "Description");
        for (Row row : rows) {
            table.row(row.key(), row.name(), row.description());
            if (withOptions) {
                row.options().forEach(option -> table.row("", "", "  " + option));
            }
        }
        table.print(out);
    }
}
