package dev.slurmlab.cli;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An option that stands for a key of a file, so that both are checked by the same code. */
final class GivenOption {
    private GivenOption() {}

    /** The setting that {@code --key value} stands for; empty if the option was not given. */
    static Optional<Setting> of(String key, @Nullable String value) {
        return Optional.ofNullable(value)
                .map(text -> new Setting(key, text, Location.of("--" + key.toLowerCase(Locale.ROOT))));
    }
}
