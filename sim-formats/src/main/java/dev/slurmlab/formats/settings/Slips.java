package dev.slurmlab.formats.settings;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.List;

/** Slurm does not start on an unknown key. One that may be a newer Slurm's is let pass, but a likely slip is not. */
public final class Slips {
    private Slips() {}

    /** Refuses an unknown setting that is nearly, or in another scope, one that changes scheduling. */
    public static void refuse(String scope, Setting unknown, String advice) {
        List<String> known = new ArrayList<>(scope.isEmpty() ? Catalogue.keys() : Catalogue.names(scope));
        if (scope.isEmpty()) {
            known.addAll(Catalogue.RECORDS);
        }
        boolean matters = Spelling.nearest(unknown.key(), known)
                .map(name -> (scope.isEmpty() ? Catalogue.key(name) : Catalogue.find(scope, name))
                        .map(Slips::matters)
                        .orElse(true))
                .orElseGet(() -> Catalogue.entries().stream()
                        .anyMatch(entry -> entry.name().equalsIgnoreCase(unknown.key()) && matters(entry)));
        if (matters) {
            throw new InputException(
                    unknown.location(),
                    unknown.key() + " is unknown here, and Slurm would not start on it; " + advice,
                    "correct it, or remove it");
        }
    }

    private static boolean matters(Catalogue.Entry entry) {
        return entry.support() != Support.NO_EFFECT;
    }
}
