package dev.slurmlab.formats.internal.config;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.formats.internal.text.TextFile;

/** The shell script that exports a cluster into a folder which {@link SiteFolder} reads. */
public final class ExportScript {
    private static final String REPLACING = "(?s)# Names are replaced from here\n(.*)# to here\\.\n";

    private ExportScript() {}

    public static String text(int days, boolean anonymize) {
        String script = TextFile.ofStream(
                        "export.sh", () -> requireNonNull(ExportScript.class.getResourceAsStream("export.sh")))
                .text();
        script = script.replace("\ndays=30\n", "\ndays=" + days + "\n");
        return anonymize
                ? script.replace(" JobName SubmitLine", "").replaceFirst(REPLACING, "$1")
                : script.replaceFirst(REPLACING, "");
    }
}
