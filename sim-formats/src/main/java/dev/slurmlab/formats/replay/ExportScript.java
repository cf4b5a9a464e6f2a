package dev.slurmlab.formats.replay;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.internal.config.ScontrolOutput;
import dev.slurmlab.formats.internal.config.SiteFolder;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.settings.NeededSettings;
import dev.slurmlab.formats.settings.Support;
import dev.slurmlab.formats.text.TextFile;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The shell script that exports a cluster into a folder which {@link SiteFolder} reads. */
public final class ExportScript {
    public static final int DAYS = 30;
    public static final int SNAPSHOT_DAYS = 14;

    private static final int MAX_DAYS = 36_500;
    private static final String REPLACING = "(?s)# Names are replaced from here\n(.*)# to here\\.\n";

    private ExportScript() {}

    /** The script that also lists the controller's jobs. */
    public static String snapshot(int days) {
        return text(days, false).replace("\nsnapshot=\n", "\nsnapshot=yes\n");
    }

    public static String text(int days, boolean anonymize) {
        String script = TextFile.ofResource(ExportScript.class, "export.sh").text();
        List<Catalogue.Entry> keys = Catalogue.entries().stream()
                .filter(entry -> entry.scope().equals(Catalogue.SLURM_CONF))
                .toList();
        script = script.replace("\ndays=30\n", "\ndays=" + days + "\n")
                .replace(
                        "@NEEDED@",
                        words(keys.stream()
                                .filter(NeededSettings::isNeeded)
                                .map(Catalogue.Entry::name)
                                .filter(name -> !name.equals("PluginDir"))))
                .replace(
                        "@NOTED@",
                        words(keys.stream()
                                .filter(entry ->
                                        entry.support() != Support.NO_EFFECT && !NeededSettings.isNeeded(entry))
                                .map(Catalogue.Entry::name)))
                .replace(
                        "@ATTRIBUTES@",
                        words(Stream.of(
                                        ScontrolOutput.NODE_KEYS,
                                        ScontrolOutput.RESERVATION_KEYS,
                                        Catalogue.names(Catalogue.PARTITION))
                                .flatMap(List::stream)));
        return anonymize
                ? script.replace(" JobName SubmitLine", "").replaceFirst(REPLACING, "$1")
                : script.replaceFirst(REPLACING, "");
    }

    /** A list for a string of the shell's, in lines of a readable length. */
    private static String words(Stream<String> names) {
        return names.distinct().collect(Collectors.joining(" ")).replaceAll("(.{90,}?) ", "$1 \\\\\n    ");
    }

    public static int checkDays(int days) {
        if (days < 1 || days > MAX_DAYS) {
            throw new InputException(
                    Location.of("--days"), days + " is out of range", "give a number from 1 to " + MAX_DAYS);
        }
        return days;
    }
}
