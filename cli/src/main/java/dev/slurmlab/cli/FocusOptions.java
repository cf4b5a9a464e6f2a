package dev.slurmlab.cli;

import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.api.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The option of the commands that give figures by group. */
final class FocusOptions {
    @Option(
            names = "--focus",
            paramLabel = "GROUPS",
            description =
                    "Also show these groups alone, such as user=alice,qos=short or '[cpus<=16,gpus=0]'. May be repeated.")
    List<String> lists = new ArrayList<>();

    Optional<Setting> given() {
        return GivenOption.of("Focus", lists.isEmpty() ? null : String.join(",", lists));
    }

    List<Group> groups() {
        return given().map(list -> list.parse(Group::list)).orElse(List.of());
    }
}
