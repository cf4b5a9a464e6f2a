package dev.slurmlab.analysis.internal.sweep;

import dev.slurmlab.analysis.internal.metrics.Dimension;
import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;

/** One user, account, partition, QOS or job size. */
record GroupName(Dimension dimension, String name) {
    static GroupName parse(String text, Location location) {
        Setting parts = Words.assignment(text, location);
        return RunMeter.DIMENSIONS.stream()
                .filter(dimension -> dimension.key().equalsIgnoreCase(parts.key()))
                .map(dimension -> new GroupName(dimension, parts.value()))
                .findFirst()
                .orElseThrow(() ->
                        parts.invalid("is not a group", "write user=, account=, partition=, qos= or size= and a name"));
    }

    String label() {
        return dimension.key() + " " + (name.isEmpty() ? "(none)" : name);
    }
}
