package dev.slurmlab.web;

import com.google.common.base.Verify;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.text.Spelling;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a request may change: the policy, the machine and the jobs, but nothing that names a file, a script or a plugin's jar. */
final class AllowedChanges {
    private static final int MOST = 50;
    private static final Pattern CHANGE = Pattern.compile("([A-Za-z]\\w*+)((?:\\[[^]]*+]|[^=\\[])*+)=(.*)");
    private static final Pattern OWN_WORDS = Pattern.compile(
            "(?i)NodeName|Node|PartitionName|Partition|QOS|Account|User|AddNodes|RemoveNodes|Load|Jobs|Submit");
    private static final Pattern OUTSIDE =
            Pattern.compile("(?i).*(?:file|dir|path|loc$|script|program|prolog|epilog|lua|JobSubmit).*");
    private static final Pattern SERIES = Pattern.compile("(?i)EnergyPrice|CarbonIntensity");

    private AllowedChanges() {}

    static List<String> checked(List<String> changes) {
        if (changes.size() > MOST) {
            throw new Refusal(400, "there are more than " + MOST + " changes", "give fewer");
        }
        changes.forEach(AllowedChanges::check);
        return changes;
    }

    private static void check(String change) {
        Matcher parts = CHANGE.matcher(change);
        if (!parts.matches() || change.chars().anyMatch(next -> next == '"' || Character.isISOControl(next))) {
            throw new Refusal(
                    400, "'" + change + "' is not KEY=VALUE", "write it like PriorityWeightAge=1000, without quotes");
        }
        String key = parts.group(1);
        if (OWN_WORDS.matcher(key).matches()) {
            return;
        }
        if (Catalogue.key(key).isEmpty()
                || OUTSIDE.matcher(key).matches()
                || (SERIES.matcher(key).matches() && !change.matches("\\w+=\\d+(?:\\.\\d+)?"))) {
            throw new Refusal(
                    400,
                    key + " is no setting that can be changed here",
                    Spelling.nearest(key, Catalogue.keys())
                            .filter(near -> !near.equalsIgnoreCase(key))
                            .map(near -> "did you mean " + near + "?")
                            .orElse("what names a file, a script or a plugin can be given only on the command line"));
        }
    }

    /** The change as an axis of a sweep with that one value. */
    static String asAxis(String change) {
        Matcher parts = CHANGE.matcher(change);
        Verify.verify(parts.matches());
        return "--vary=" + parts.group(1) + parts.group(2) + "="
                + (parts.group(3).contains(",") ? '"' + parts.group(3) + '"' : parts.group(3));
    }
}
