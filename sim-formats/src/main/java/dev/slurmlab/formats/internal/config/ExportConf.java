package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.formats.history.Export;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.text.ReadOptions;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Optional;

/** export.conf, in which the script of {@code init} says what its export covers. */
record ExportConf(Settings settings) {
    static final String NAME = "export.conf";
    static final ExportConf NONE = new ExportConf(Settings.NONE);

    private static final Settings KEYS = Settings.of("JobsFrom", "WindowFrom", "ExportedAt", "TimeZone", "PrivateData");

    static ExportConf read(Path path, ReadOptions options) {
        Warnings warnings = options.warnings();
        Settings settings = Settings.of(ConfReader.read(path, options).stream()
                .flatMap(line -> line.all().stream())
                .toList());
        settings.all().stream()
                .filter(setting -> !KEYS.has(setting.key()))
                .forEach(setting -> warnings.warn(setting.location(), setting.key() + " is unknown, and is ignored"));
        settings.get("PrivateData")
                .ifPresent(
                        hidden -> warnings.warn(
                                hidden.location(),
                                "PrivateData hid other users' " + hidden.value()
                                        + " from whoever made this export, so its figures are not the cluster's; export it again as an operator"));
        return new ExportConf(settings);
    }

    Optional<ZoneId> zone() {
        return settings.get("TimeZone").map(name -> {
            try {
                return ZoneId.of(name.value());
            } catch (DateTimeException e) {
                throw name.invalid(
                        "is not a time zone", "write a full name such as Europe/London, or an offset such as +01:00");
            }
        });
    }

    long exportedAt() {
        return settings.number("ExportedAt", Times.UNKNOWN, 0, Numbers.MOST_SECONDS);
    }

    Optional<Window> window() {
        long end = exportedAt();
        return settings.get("WindowFrom").filter(from -> end != Times.UNKNOWN).map(setting -> {
            long from = setting.asLong(0, end);
            return new Window(settings.number("JobsFrom", from, 0, from), from, end, end + Export.GRACE);
        });
    }

    String hidden() {
        return settings.text("PrivateData", "");
    }
}
