package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import java.util.Locale;

/** Bounds on a configuration, far above any real one, that keep a broken file from exhausting time or memory. */
final class ConfigLimits {
    static final int NODES = HostList.MAX_NAMES;
    static final int RECORDS = 100_000;
    static final int PARTITIONS = 10_000;
    static final int CPUS_PER_NODE = 65_533;
    static final int KEYS = 2_000;
    static final int ATTRIBUTES_PER_LINE = 200;
    static final int LIST_ITEMS = 2_000;
    static final int INCLUDE_DEPTH = 16;
    static final int INCLUDED_FILES = 10_000;
    static final int LINE_CHARS = 1 << 20;
    static final int TOTAL_CHARS = 1 << 25;
    static final int TOTAL_SETTINGS = 600_000;
    static final int EXPANDED_NAMES = 1 << 22;

    private ConfigLimits() {}

    static void check(long count, long limit, String what, Location where) {
        if (count > limit) {
            throw new InputException(
                    where,
                    String.format(Locale.ROOT, "past the limit of %,d %s", limit, what),
                    "look for a slip in a range or an Include; docs/configuration.md lists the limits");
        }
    }
}
