package dev.slurmlab.inspect.check;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.settings.Finding;
import dev.slurmlab.formats.settings.SettingsReview;
import dev.slurmlab.formats.settings.Support;
import dev.slurmlab.formats.text.Spelling;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What was read of a site and its workload, how far it is modelled, and what looks wrong. */
public final class SiteCheck {
    final Site site;
    final List<String> plugins;
    final List<Finding> findings;
    final List<Remark> mistakes = new ArrayList<>();
    final Optional<WorkloadCheck> workload;

    /** Sets up a simulation without running it, so that whatever a run would refuse is refused here. */
    public SiteCheck(Site site, Optional<Workload> jobs, List<Plugin> available, Warnings warnings) {
        this.site = site;
        findings = SettingsReview.of(site, available);
        try (Simulation simulation = Simulation.of(site, jobs.orElse(Workload.of(List.of())))
                .plugins(available)
                .warnings(keepingScriptErrors(warnings))
                .build()) {
            plugins = simulation.pluginNames();

            workload = jobs.map(events -> new WorkloadCheck(events, simulation));
        }
        if (!site.scripts().isEmpty()
                && jobs.map(given -> given.window().isPresent()).orElse(true)) {
            trySubmitScript(available);
        }
        with(Support.UNKNOWN).forEach(finding -> mistakes.add(Remark.at(finding.location(), finding.message())));
        findBadLimits(jobs, available);
        mistakes.addAll(Mistakes.in(
                site, plugins, workload.map(WorkloadCheck::longestLimit).orElse(0L)));
    }

    private Warnings keepingScriptErrors(Warnings warnings) {
        return new Warnings() {
            @Override
            public void warn(Location location, String message) {
                if (!site.scripts().containsKey(location.source())) {
                    warnings.warn(location, message);
                } else if (!mistakes.contains(Remark.at(location, message))) {
                    mistakes.add(Remark.at(location, message));
                }
            }

            @Override
            public void notice(Location location, String message) {
                warnings.notice(location, message);
            }
        };
    }

    /** Where no jobs go through the script, it gets the plainest requests that a user could make. */
    private void trySubmitScript(List<Plugin> available) {
        String user = site.accounts().associations().stream()
                .map(Association::user)
                .filter(name -> !name.isEmpty() && !name.equals("root"))
                .findFirst()
                .orElse("user");
        try (Simulation simulation = Simulation.of(site, Workload.of(List.of()))
                .plugins(available)
                .warnings(keepingScriptErrors(Warnings.IGNORE))
                .build()) {
            simulation.whyNever(JobRequest.builder(user).build());
            for (Partition partition : site.cluster().partitions()) {
                simulation.whyNever(JobRequest.builder(user)
                        .partitions(List.of(partition.name()))
                        .timeLimit(60)
                        .tasks(1)
                        .build());
            }
        }
    }

    private void findBadLimits(Optional<Workload> jobs, List<Plugin> available) {
        Caps caps = new Caps(site);
        TinyMemoryCaps memory = new TinyMemoryCaps(site, caps);
        Map<Cap, Long> blocked = workload.map(read -> BlockingLimits.in(caps, jobs.orElseThrow(), read, available))
                .orElse(Map.of());
        for (Cap cap : caps.all()) {
            List<String> effects = new ArrayList<>();
            if (blocked.containsKey(cap)) {
                effects.add("blocks " + Figures.count(blocked.get(cap)) + " of "
                        + Figures.count(workload.orElseThrow().jobs(), "job"));
            }
            memory.fault(cap).ifPresent(effects::add);
            if (!effects.isEmpty()) {
                mistakes.add(caps.remark(cap, String.join(", and ", effects)));
            }
        }
    }

    public void print(PrintWriter out) {
        new CheckText(this, out).print();
    }

    public Json toJson() {
        Cluster cluster = site.cluster();
        Json json = Json.object()
                .put("cluster", site.settings().text("ClusterName", ""))
                .put("slurm_version", site.release().toString())
                .put("nodes", cluster.size())
                .put("cpus", cpus())
                .put("gpus", cluster.total().get(Tres.GPU))
                .put("memory_mb", cluster.total().get(Tres.MEM))
                .put("partitions", cluster.partitions().size())
                .put("switches", cluster.switches().size())
                .put("accounts", associations(false))
                .put("user_associations", associations(true))
                .put("qos", site.accounts().qos().size())
                .put("reservations", reservations())
                .put("outages", outages())
                .put("plugins", plugins);
        workload.ifPresent(read -> json.put("jobs", read.jobs())
                .put("users", read.users())
                .put("submission_span_s", read.span())
                .put("jobs_never_running", read.hopelessJobs())
                .put("never_running", read.hopeless()));
        return json.put("settings", findings.stream().map(SiteCheck::toJson).toList())
                .put("mistakes", mistakes);
    }

    private static Json toJson(Finding finding) {
        return Json.object()
                .put("name", finding.name())
                .put("value", finding.value())
                .put("status", Spelling.fold(finding.support().name()))
                .put("note", finding.note())
                .put("location", finding.location().toString());
    }

    List<Finding> with(Support support) {
        return findings.stream().filter(finding -> finding.support() == support).toList();
    }

    /** As slurm.conf counts them, specialised ones included. */
    long cpus() {
        return site.cluster().nodes().stream().mapToLong(Node::cpus).sum();
    }

    /** The associations of users, or those of accounts, apart from root's. */
    long associations(boolean ofUsers) {
        return site.accounts().associations().stream()
                .filter(association -> association.isUser() == ofUsers)
                .filter(association -> !(ofUsers ? association.user() : association.account()).equals(Association.ROOT))
                .count();
    }

    long reservations() {
        return site.commands().stream()
                .filter(command -> command.verb() == AdminCommand.Verb.CREATE_RESERVATION)
                .count();
    }

    long outages() {
        return site.commands().stream()
                .filter(command -> command.verb() == AdminCommand.Verb.UPDATE_NODE
                        && command.options().has("Reason"))
                .count();
    }
}
