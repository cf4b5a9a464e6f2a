package dev.slurmlab.engine.internal.commands;

import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Warnings;

/** Warns of the parts of a command that have no effect here. */
public record Unmodelled(Warnings warnings) {
    void warnUnless(boolean understood, Setting setting, String problem) {
        if (!understood) {
            warnings.warn(setting.location(), setting + " " + problem);
        }
    }
}
