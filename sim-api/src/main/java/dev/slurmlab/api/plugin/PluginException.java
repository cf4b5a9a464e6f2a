package dev.slurmlab.api.plugin;

/** A plugin could not be loaded, threw, or broke its contract. The message names it. */
public final class PluginException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public PluginException(String plugin, String problem) {
        super("plugin " + plugin + ": " + problem);
    }

    public PluginException(String plugin, String problem, Throwable cause) {
        super("plugin " + plugin + ": " + problem, cause);
    }
}
