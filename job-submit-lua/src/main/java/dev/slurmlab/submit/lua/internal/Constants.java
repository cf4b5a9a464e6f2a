package dev.slurmlab.submit.lua.internal;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values in the script's {@code slurm} table. */
final class Constants {
    static final long NO_VAL16 = 0xFFFE;
    static final long NO_VAL = 0xFFFF_FFFEL;
    static final long INFINITE = 0xFFFF_FFFFL;
    static final long NICE_OFFSET = 1L << 31;
    static final double NO_VAL64 = 0x1p64;
    static final double MEM_PER_CPU = 0x1p63;

    /** The bits of {@code bitflags}. */
    static final Map<JobRequest.Flag, Long> BITS = Map.of(
            JobRequest.Flag.KILL_ON_INVALID_DEP, 1L,
            JobRequest.Flag.KEEP_ON_INVALID_DEP, 1L << 1,
            JobRequest.Flag.ENFORCE_BINDING, 1L << 4,
            JobRequest.Flag.SPREAD_JOB, 1L << 8,
            JobRequest.Flag.USE_MIN_NODES, 1L << 9,
            JobRequest.Flag.DISABLE_BINDING, 1L << 19,
            JobRequest.Flag.SPREAD_SEGMENTS, 1L << 43,
            JobRequest.Flag.CONSOLIDATE_SEGMENTS, 1L << 44);

    private static final String NUMBERS = """
            SUCCESS=0 ERROR=-1 FAILURE=-1 NO_VAL8=254 NO_VAL16=65534 NO_VAL=4294967294 INFINITE=4294967295
            NICE_OFFSET=2147483648 SHARED_FORCE=32768 ALLOC_SID_ADMIN_HOLD=1 ALLOC_SID_USER_HOLD=2
            JOB_SHARED_NONE=0 JOB_SHARED_OK=1 JOB_SHARED_USER=2 JOB_SHARED_MCS=3
            KILL_INV_DEP=1 NO_KILL_INV_DEP=2 GRES_ENFORCE_BIND=16 SPREAD_JOB=256 USE_MIN_NODES=512 GRES_DISABLE_BIND=524288
            SPREAD_SEGMENTS=8796093022208 CONSOLIDATE_SEGMENTS=17592186044416
            MAIL_JOB_BEGIN=1 MAIL_JOB_END=2 MAIL_JOB_FAIL=4 MAIL_JOB_REQUEUE=8 MAIL_JOB_TIME100=16 MAIL_JOB_TIME80=64
            MAIL_JOB_TIME50=128 MAIL_JOB_STAGE_OUT=256 MAIL_INVALID_DEPEND=1024""";

    private static final int ALWAYS_NAMED = 8;

    /** From here on are the codes made up for errors that errors.txt does not list. */
    private static final int FIRST_UNLISTED = 20_000;

    private static final int MOST_ERRORS = 1000;

    private final Map<String, Object> values = new HashMap<>();
    private final Map<Integer, String> errors = new HashMap<>(Map.of(-1, "Unspecified error"));
    private final boolean knowsEveryError;

    Constants(Site site) {
        knowsEveryError = site.release().has(Release.Behaviour.LUA_KNOWS_EVERY_ERROR);
        Settings.of(NUMBERS.split("\\s+", -1)).all().forEach(one -> values.put(one.key(), Long.parseLong(one.value())));
        values.putAll(Map.of(
                "NO_VAL64",
                NO_VAL64,
                "INFINITE64",
                NO_VAL64,
                "MEM_PER_CPU",
                MEM_PER_CPU,
                "CLUSTER_NAME",
                site.settings().text("ClusterName", "")));
        List<String> lines = new String(Sandbox.resource("errors.txt"), StandardCharsets.UTF_8)
                .lines()
                .skip(1)
                .toList();
        for (int i = 0; i < lines.size(); i++) {
            String[] fields = lines.get(i).split("\\|", 3);
            errors.put(Integer.valueOf(fields[1]), fields[2]);
            if (knowsEveryError || i < ALWAYS_NAMED) {
                values.put("ESLURM_" + fields[0], Long.valueOf(fields[1]));
            }
        }
    }

    @Nullable
    Object get(String name) {
        if (knowsEveryError
                && !values.containsKey(name)
                && name.matches("ESLURM_[A-Z0-9_]{1,60}")
                && errors.size() < MOST_ERRORS) {
            values.put(name, (long) FIRST_UNLISTED + errors.size());
            errors.put(FIRST_UNLISTED + errors.size(), name);
        }
        return values.get(name);
    }

    /** What sbatch prints for a return code. */
    String errorText(int code) {
        return errors.getOrDefault(code, "Error " + code);
    }
}
