package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.formats.text.Excerpts;
import java.util.Collection;
import java.util.List;

/** Expands the host lists of one configuration, within a budget for all of them together. */
final class Hosts {
    private long expanded;

    List<String> expand(Setting list) {
        List<String> names = list.parse(HostList::expand);
        count(names.size(), list.location());
        return names;
    }

    void count(int names, Location where) {
        expanded += names;
        ConfigLimits.check(expanded, ConfigLimits.EXPANDED_NAMES, "names in all lists together", where);
    }

    /** Names for a message. */
    static String brief(Collection<String> names) {
        return Excerpts.brief(HostList.compress(List.copyOf(names)));
    }
}
