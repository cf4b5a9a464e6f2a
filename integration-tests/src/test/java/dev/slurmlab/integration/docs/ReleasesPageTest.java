package dev.slurmlab.integration.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Release;
import dev.slurmlab.cli.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ReleasesPageTest {
    @Test
    void thePageHasARowForEverySwitchAndNoOther() throws IOException {
        String page = Files.readString(Checkout.ROOT.resolve("docs/releases.md"));
        List<String> rows = Pattern.compile("(?m)^\\| `([A-Z_]+)` \\|")
                .matcher(page)
                .results()
                .map(row -> row.group(1))
                .toList();

        assertThat(rows)
                .containsExactlyInAnyOrderElementsOf(Arrays.stream(Release.Behaviour.values())
                        .map(Enum::name)
                        .toList());
    }
}
