package dev.slurmlab.submit.lua.internal;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.SubmitFilter;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.SubmitReplay;
import java.util.Set;

/** The factory of job_submit/lua. Lua itself is loaded only for a site that has a script. */
public final class LuaPlugin implements Plugin.JobSubmit {
    @Override
    public String name() {
        return "job_submit/lua";
    }

    @Override
    public String description() {
        return "Runs the site's own " + Site.SUBMIT_SCRIPT + ", confined";
    }

    @Override
    public Set<String> options() {
        return Set.of(SubmitReplay.KEY, "LuaAnswers", "LuaFiles", "LuaLog", "LuaNumbers");
    }

    @Override
    public SubmitFilter create(PluginContext context) {
        if (context.site().scripts().containsKey(Site.SUBMIT_SCRIPT)) {
            return new LuaFilter(context);
        }
        context.warnings()
                .warn(
                        context.site()
                                .settings()
                                .get("JobSubmitPlugins")
                                .map(Setting::location)
                                .orElse(Location.NONE),
                        "job_submit/lua has no " + Site.SUBMIT_SCRIPT
                                + " beside the configuration, so requests are taken as they stand");
        return request -> request;
    }
}
