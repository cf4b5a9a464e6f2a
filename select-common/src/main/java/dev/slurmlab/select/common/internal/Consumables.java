package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import java.util.List;
import java.util.Locale;

/**
 * What SelectTypeParameters makes consumable.
 *
 * @param unit what a job is given and charged by
 * @param memory whether memory is tracked
 */
public record Consumables(Unit unit, boolean memory) {
    /** The key in slurm.conf. */
    public static final String KEY = "SelectTypeParameters";

    /** The values that name consumables. */
    public static final List<String> NAMES = List.of(
            "CR_CPU", "CR_CPU_Memory", "CR_Core", "CR_Core_Memory", "CR_Socket", "CR_Socket_Memory", "CR_Memory");

    private static final List<String> FLAGS = List.of(
            "CR_ONE_TASK_PER_CORE",
            "CR_CORE_DEFAULT_DIST_BLOCK",
            "CR_LLN",
            "CR_Pack_Nodes",
            "OTHER_CONS_RES",
            "OTHER_CONS_TRES",
            "NHC_ABSOLUTELY_NO",
            "NHC_NO",
            "NHC_NO_STEPS",
            "LL_SHARED_GRES",
            "MULTIPLE_SHARING_GRES_PJ",
            "ENFORCE_BINDING_GRES",
            "ONE_TASK_PER_SHARING_GRES",
            "CR_NO_DIST_TOPO_BLOCK");

    /** What an allocation is rounded up to. */
    public enum Unit {
        UNSTATED,
        CPU,
        CORE,
        SOCKET
    }

    /** Reads the key from the site's settings or a partition's, refusing what Slurm refuses. */
    public static Consumables of(Settings settings) {
        Unit unit = Unit.UNSTATED;
        boolean memory = false;
        for (Setting item : settings.options(KEY).all()) {
            if (FLAGS.stream().anyMatch(item.key()::equalsIgnoreCase)) {
                continue;
            }
            String name = NAMES.stream()
                    .filter(item.key()::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(() -> new InputException(
                            item.location(),
                            "unknown " + KEY + " value '" + item.key() + "'",
                            "use one of " + String.join(", ", NAMES) + ", and any of "
                                    + String.join(", ", FLAGS.subList(0, 4))));
            if (memory || unit != Unit.UNSTATED) {
                throw settings.get(KEY)
                        .orElseThrow()
                        .invalid("names consumable resources twice", "keep one of " + String.join(", ", NAMES));
            }
            memory = name.endsWith("_Memory");
            if (!name.equals("CR_Memory")) {
                unit = Unit.valueOf(name.split("_", -1)[1].toUpperCase(Locale.ROOT));
            }
        }
        return new Consumables(unit, memory);
    }
}
