package dev.slurmlab.formats.internal.accounts;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The keys of sacctmgr that set limits, on an association or a QOS. */
final class LimitFields {
    /** {@code tres} names the one entry that an old key such as GrpCPUs sets, and is otherwise empty. */
    record Target(Limit limit, String tres) {}

    static final Keywords<Target> KEYS = withFullNames(new Keywords<Target>()
            .add(whole(Limit.GRP_JOBS), "GRPJobs")
            .add(whole(Limit.GRP_JOBS_ACCRUE), "GRPJOBSAccrue")
            .add(whole(Limit.GRP_SUBMIT_JOBS), "GRPSubmitjobs")
            .add(whole(Limit.GRP_WALL), "GRPWall")
            .add(whole(Limit.GRP_TRES), "GRPTRES")
            .add(whole(Limit.GRP_TRES_MINS), "GRPTRESMins")
            .add(whole(Limit.GRP_TRES_RUN_MINS), "GRPTRESRunmins")
            .add(whole(Limit.MAX_JOBS_PER_USER), "MAXJobsperuser MAXJOBSPU")
            .add(whole(Limit.MAX_JOBS_PER_ACCOUNT), "MAXJOBSPERAccount MAXJOBSPA")
            .add(whole(Limit.MAX_JOBS_ACCRUE_PER_USER), "MAXJOBSAccrueperuser MAXJOBSACCRUEPU")
            .add(whole(Limit.MAX_JOBS_ACCRUE_PER_ACCOUNT), "MAXJOBSACCRUEPERAccount MAXJOBSACCRUEPA")
            .add(whole(Limit.MAX_SUBMIT_JOBS_PER_USER), "MAXSubmitjobsperuser MAXSUBMITJOBSPU MAXSUBMITPU")
            .add(whole(Limit.MAX_SUBMIT_JOBS_PER_ACCOUNT), "MAXSUBMITJOBSPERAccount MAXSUBMITJOBSPA MAXSUBMITPA")
            .add(whole(Limit.MAX_WALL), "MAXWalldurationperjob")
            .add(whole(Limit.MAX_TRES_PER_JOB), "MAXTRESperjob MAXTRESPJ")
            .add(whole(Limit.MAX_TRES_PER_NODE), "MAXTRESPERNode MAXTRESPN")
            .add(whole(Limit.MAX_TRES_PER_USER), "MAXTRESPERUser MAXTRESPU")
            .add(whole(Limit.MAX_TRES_PER_ACCOUNT), "MAXTRESPERAccount MAXTRESPA")
            .add(whole(Limit.MAX_TRES_MINS_PER_JOB), "MAXTRESMinsperjob MAXTRESMINSPJ")
            .add(whole(Limit.MAX_TRES_RUN_MINS_PER_USER), "MAXTRESRunminsperuser MAXTRESRUNMINSPU")
            .add(whole(Limit.MAX_TRES_RUN_MINS_PER_ACCOUNT), "MAXTRESRUNMINSPERAccount MAXTRESRUNMINSPA")
            .add(whole(Limit.MIN_TRES_PER_JOB), "MINTRESperjob")
            .add(whole(Limit.MIN_PRIO_THRESHOLD), "MINPriothreshold")
            .add(new Target(Limit.GRP_TRES, Tres.CPU), "GRPCPUS")
            .add(new Target(Limit.GRP_TRES, Tres.NODE), "GRPNodes")
            .add(new Target(Limit.GRP_TRES, Tres.MEM), "GRPMemory")
            .add(new Target(Limit.GRP_TRES_MINS, Tres.CPU), "GRPCPUMins")
            .add(new Target(Limit.GRP_TRES_RUN_MINS, Tres.CPU), "GRPCPURunmins")
            .add(new Target(Limit.MAX_TRES_PER_JOB, Tres.CPU), "MAXCPUSperjob")
            .add(new Target(Limit.MAX_TRES_PER_JOB, Tres.NODE), "MAXNodesperjob")
            .add(new Target(Limit.MAX_TRES_MINS_PER_JOB, Tres.CPU), "MAXCPUMinsperjob")
            .add(new Target(Limit.MAX_TRES_PER_USER, Tres.CPU), "MAXCPUSPERUser MAXCPUSPU")
            .add(new Target(Limit.MAX_TRES_PER_USER, Tres.NODE), "MAXNODESPERUser MAXNODESPU")
            .add(new Target(Limit.MIN_TRES_PER_JOB, Tres.CPU), "MINCPUSperjob"));

    /** The limits that an association can have besides the Grp ones, by their names there. */
    private static final Map<Limit, String> ON_ASSOCIATION = Map.of(
            Limit.MAX_JOBS_PER_USER, "MaxJobs",
            Limit.MAX_JOBS_ACCRUE_PER_USER, "MaxJobsAccrue",
            Limit.MAX_SUBMIT_JOBS_PER_USER, "MaxSubmitJobs",
            Limit.MAX_WALL, "MaxWall",
            Limit.MAX_TRES_PER_JOB, "MaxTRESPerJob",
            Limit.MAX_TRES_PER_NODE, "MaxTRESPerNode",
            Limit.MAX_TRES_MINS_PER_JOB, "MaxTRESMinsPerJob",
            Limit.MAX_TRES_RUN_MINS_PER_USER, "MaxTRESRunMins",
            Limit.MIN_PRIO_THRESHOLD, "MinPrioThreshold");

    private static final int MAX_TRES_KINDS = 200;

    private LimitFields() {}

    /** A limit whose short forms are not listed is still read under its whole name. */
    private static Keywords<Target> withFullNames(Keywords<Target> keys) {
        for (Limit limit : Limit.values()) {
            if (keys.find(limit.slurmName()).isEmpty()) {
                keys.add(whole(limit), limit.slurmName().toUpperCase(Locale.ROOT));
            }
        }
        return keys;
    }

    private static Target whole(Limit limit) {
        return new Target(limit, "");
    }

    static boolean suitsAssociation(Limit limit) {
        return limit.isGroup() || ON_ASSOCIATION.containsKey(limit);
    }

    static Limits apply(Limits limits, Target target, Field field) {
        Limit limit = target.limit();
        if (!field.sign().isEmpty()) {
            throw field.invalid("cannot be added to or taken from", "give the whole value with =");
        }
        if (isWall(limit)) {
            return limits.with(limit, field.clears() ? -1 : Durations.roundUpToMinute(field.seconds()) / 60);
        }
        if (!limit.isTres()) {
            return limits.with(limit, field.count());
        }
        if (target.tres().isEmpty() && field.clears()) {
            Map<Limit, Tres> rest = new TreeMap<>(limits.amounts());
            rest.remove(limit);
            return new Limits(limits.counts(), rest);
        }
        AccountBook.requireRoom(
                field.items().size() + limits.tres(limit).names().size(), MAX_TRES_KINDS, "TRES in a limit");
        String text =
                target.tres().isEmpty() ? field.value() : target.tres() + "=" + (field.clears() ? "-1" : field.value());
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw field.invalid("holds control characters", "write it like cpu=4,mem=8G");
        }
        return limits.with(limit, new Setting(field.key(), text, Location.NONE).parse(Tres::parse));
    }

    private static boolean isWall(Limit limit) {
        return limit == Limit.GRP_WALL || limit == Limit.MAX_WALL;
    }

    static List<Field> toFields(Limits limits, boolean onAssociation) {
        List<Field> fields = new ArrayList<>();
        Function<Limit, String> name =
                limit -> onAssociation ? ON_ASSOCIATION.getOrDefault(limit, limit.slurmName()) : limit.slurmName();
        limits.counts().forEach((limit, count) -> fields.add(Field.of(name.apply(limit), count.toString())));
        limits.amounts().forEach((limit, tres) -> fields.add(Field.of(name.apply(limit), tres.toString())));
        return fields;
    }
}
