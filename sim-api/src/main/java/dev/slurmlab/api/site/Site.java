package dev.slurmlab.api.site;

import com.google.auto.value.AutoValue;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.JobRequest;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Everything that a run needs apart from its workload. */
@AutoValue
public abstract class Site {
    /** The name of the submit filter among the {@link #scripts}. */
    public static final String SUBMIT_SCRIPT = "job_submit.lua";

    Site() {}

    /** Starts from Slurm's defaults, no accounts and UTC. */
    public static Builder builder(Cluster cluster) {
        return new AutoValue_Site.Builder()
                .cluster(cluster)
                .settings(Settings.NONE)
                .accounts(Accounts.NONE)
                .commands(List.of())
                .scripts(Map.of())
                .zone(ZoneOffset.UTC);
    }

    /** The global keys of slurm.conf and the keys of sim.conf, under their present names. */
    public abstract Settings settings();

    public abstract Cluster cluster();

    public abstract Accounts accounts();

    /** Known reservations and outages. Their times are epoch seconds; those before the run apply at its start. */
    public abstract List<AdminCommand> commands();

    /** The zone in which the site reads and prints times. */
    public abstract ZoneId zone();

    /** The texts of job_submit.lua and of the files that it reads, by their paths from its folder. */
    public abstract Map<String, String> scripts();

    public abstract Builder toBuilder();

    /** {@code SlurmVersion}; if that is unset, the newest release that accepts the SelectType. */
    public final Release release() {
        boolean consRes = settings().text("SelectType", "").equalsIgnoreCase("select/cons_res");
        return settings()
                .get("SlurmVersion")
                .map(version -> version.parse(Release::parse))
                .orElse(consRes ? new Release(23, 2) : Release.NEWEST);
    }

    /** As AccountingStorageType says; if it is unset, whether there are accounts or other AccountingStorage keys. */
    public final boolean hasAccounting() {
        Optional<Setting> type = settings().get("AccountingStorageType");
        if (type.isPresent()) {
            return !type.get().value().equalsIgnoreCase("accounting_storage/none");
        }
        String prefix = "AccountingStorage";
        return !accounts().associations().isEmpty()
                || !accounts().qos().isEmpty()
                || settings().all().stream()
                        .anyMatch(setting -> setting.key().regionMatches(true, 0, prefix, 0, prefix.length()));
    }

    /** Whether {@code JobSubmitPlugins} lists {@code job_submit/name}. */
    public final boolean filtersBy(String name) {
        Settings listed = settings().options("JobSubmitPlugins");
        return listed.has(name) || listed.has("job_submit/" + name);
    }

    /** {@code SelectType}, or the release's default. */
    public final String selectType() {
        boolean newer = release().has(Release.Behaviour.CONS_TRES_AND_MULTIFACTOR_BY_DEFAULT);
        return settings().text("SelectType", newer ? "select/cons_tres" : "select/linear");
    }

    /** Whether {@code PreemptType} names a policy. */
    public final boolean preempts() {
        return !settings().text("PreemptType", "preempt/none").equalsIgnoreCase("preempt/none");
    }

    /** Whether {@code Textbook} is set: there are no latencies and no timers, and every event brings a decision. */
    public final boolean isTextbook() {
        return settings().bool("Textbook", false);
    }

    /** Whether AccountingStorageEnforce has or implies {@code associations}, {@code limits}, {@code qos} or {@code safe}. */
    public final boolean enforces(String what) {
        Settings enforce = settings().options("AccountingStorageEnforce");
        boolean safe = enforce.has("safe") || enforce.has("all");
        boolean limits = safe || enforce.has("limits") || enforce.has("2");
        boolean qos = enforce.has("qos") || enforce.has("all");
        return hasAccounting()
                && switch (what) {
                    case "safe" -> safe;
                    case "limits" -> limits;
                    case "qos" -> qos;
                    case "associations" ->
                        limits || qos || enforce.has("associations") || enforce.has("1") || enforce.has("wckeys");
                    default -> enforce.has(what);
                };
    }

    /** The {@code Licenses} of the cluster and their counts, in written order. */
    public final Map<String, Long> licenses() {
        return settings()
                .get("Licenses")
                .map(list -> list.parse(JobRequest::parseLicenses))
                .orElse(Map.of());
    }

    /** Builds a {@link Site}. */
    @AutoValue.Builder
    public abstract static class Builder {
        Builder() {}

        public abstract Builder settings(Settings value);

        public abstract Builder cluster(Cluster value);

        public abstract Builder accounts(Accounts value);

        public abstract Builder commands(Collection<AdminCommand> value);

        public abstract Builder zone(ZoneId value);

        public abstract Builder scripts(Map<String, String> value);

        public abstract Site build();
    }
}
