package dev.slurmlab.analysis.generate;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.SlurmFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The accounting database that goes with a description: its users, who may all use its QOS. */
final class MatchingAccounts {
    private MatchingAccounts() {}

    static Site apply(Site site, Accounts people, Description description, Warnings warnings) {
        List<Qos> qos = new ArrayList<>(people.qos());
        List<String> overrides = new ArrayList<>();
        define(qos, Qos.NORMAL);
        for (List<Setting> line : description.qos()) {
            define(qos, line.get(0).value().toLowerCase(Locale.ROOT));
            line.stream()
                    .skip(1)
                    .forEach(option ->
                            overrides.add("QOS." + line.get(0).value() + "." + option.key() + "=" + option.value()));
        }
        List<Association> associations = new ArrayList<>(people.associations());
        if (!description.qos().isEmpty() || !people.equals(site.accounts())) {
            List<String> names = qos.stream().map(Qos::name).toList();
            associations.set(
                    0,
                    associations.get(0).toBuilder()
                            .qos(names)
                            .defaultQos(Qos.NORMAL)
                            .build());
        }
        Site matching = site.toBuilder()
                .accounts(new Accounts(associations, qos, people.users()))
                .build();
        try {
            return overrides.isEmpty() ? matching : SlurmFiles.override(matching, overrides, warnings);
        } catch (InputException e) {
            throw new InputException(
                    description.qos().get(0).get(0).location(), "in the QOSName lines: " + e.problem(), e.remedy());
        }
    }

    private static void define(List<Qos> qos, String name) {
        if (qos.stream().noneMatch(known -> known.name().equalsIgnoreCase(name))) {
            qos.add(Qos.builder(name).build());
        }
    }
}
