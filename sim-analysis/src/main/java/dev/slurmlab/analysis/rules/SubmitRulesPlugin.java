package dev.slurmlab.analysis.rules;

import com.google.common.base.Splitter;
import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.SubmitFilter;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** {@code JobSubmitPlugins=rules}: applies the rules of {@code SubmitRules} in order, as a site's job_submit.lua would. */
public final class SubmitRulesPlugin implements Plugin.JobSubmit {
    private static final String SHORT_NAME = "rules";
    private static final String KEY = "SubmitRules";

    @Override
    public String name() {
        return "job_submit/" + SHORT_NAME;
    }

    @Override
    public String description() {
        return "Rewrites or refuses requests by the rules in " + KEY;
    }

    @Override
    public Set<String> options() {
        return Set.of(KEY);
    }

    @Override
    public SubmitFilter create(PluginContext context) {
        Setting rules = context.site().settings().get(KEY).orElse(new Setting(KEY, "", Location.NONE));
        List<SubmitFilter> steps = Words.split(rules.value(), ";").stream()
                .map(text -> step(Rule.parse(Words.assignment(text, rules.location()), context.site()), context))
                .toList();
        if (steps.isEmpty()) {
            context.warnings().warn(rules.location(), name() + " does nothing, because " + KEY + " has no rule");
        }
        return request -> {
            JobRequest result = request;
            for (SubmitFilter step : steps) {
                result = step.filter(result);
            }
            return result;
        };
    }

    /** The site with one more rule, and with this plugin. */
    public static Site withRule(Site site, Setting rule) {
        Rule.parse(rule, site);
        if (rule.value().contains(";")) {
            throw rule.invalid("holds a semicolon, which separates rules", "leave it out");
        }
        Settings settings = site.settings();
        Set<String> plugins = new LinkedHashSet<>(Words.split(settings.text("JobSubmitPlugins", ""), ","));
        plugins.add(SHORT_NAME);
        List<String> rules = new ArrayList<>(Words.split(settings.text(KEY, ""), ";"));
        rules.add(rule.key() + "=" + rule.value());
        return site.toBuilder()
                .settings(settings.with("JobSubmitPlugins", String.join(",", plugins))
                        .with(KEY, String.join(";", rules)))
                .build();
    }

    private static SubmitFilter step(Rule rule, PluginContext context) {
        UnaryOperator<JobRequest> edit = switch (rule.verb()) {
            case "reject" ->
                request -> {
                    throw new SubmitFilter.Refusal(rule.action().value());
                };
            case "holduntil" -> holdUntil(rule.action(), context);
            default -> rule.edit(context.site(), "Reject, HoldUntil");
        };
        return request -> rule.applies().test(request) ? edit.apply(request) : request;
    }

    /** Gives a job that comes on any other day a begin time at the start of the next listed day. */
    private static UnaryOperator<JobRequest> holdUntil(Setting action, PluginContext context) {
        Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
        for (String name : Splitter.on('|').split(action.value())) {
            days.add(Arrays.stream(DayOfWeek.values())
                    .filter(day -> day.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> action.invalid("is not a list of days", "write it like Saturday|Sunday")));
        }
        ZoneId zone = context.site().zone();
        return request -> {
            long wanted =
                    request.begin().isEmpty() ? context.now() : Times.parseFuture(request.begin(), context.now(), zone);
            LocalDate day = LocalDate.ofInstant(Instant.ofEpochSecond(wanted), zone);
            while (!days.contains(day.getDayOfWeek())) {
                day = day.plusDays(1);
            }
            long begin = day.atStartOfDay(zone).toEpochSecond();
            return begin <= wanted
                    ? request
                    : request.toBuilder().begin(Times.format(begin, zone)).build();
        };
    }
}
