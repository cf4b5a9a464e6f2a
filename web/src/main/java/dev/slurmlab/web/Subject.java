package dev.slurmlab.web;

import com.google.common.collect.Streams;
import dev.slurmlab.api.site.Site;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The site that a server was started on.
 *
 * @param options CONFIG and the options that go with it, as a command takes them
 * @param plugins the options that name folders of plugins
 * @param history the file of real jobs, if the workload is one
 */
public record Subject(Site site, List<String> options, List<String> plugins, Optional<Path> history) {
    List<String> command(String name, Stream<String> more) {
        return Streams.concat(Stream.of(name), options.stream(), plugins.stream(), more)
                .toList();
    }
}
