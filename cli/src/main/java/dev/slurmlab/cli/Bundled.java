package dev.slurmlab.cli;

import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;

/** Reads the path of an input, so that {@code examples/NAME} is slurmlab's own example wherever the user has no such file. */
final class Bundled implements CommandLine.ITypeConverter<Path> {
    /** Where the examples are, from the jar: in an installed copy, and in a checkout. */
    private static final List<String> HOMES = List.of("../..", "../../../..");

    @Override
    public Path convert(String text) throws URISyntaxException {
        Path given = Path.of(text);
        if (!given.startsWith("examples") || Files.exists(given)) {
            return given;
        }
        Path jar = Path.of(Bundled.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        for (String home : HOMES) {
            Path bundled = jar.resolve(home).resolve(given).normalize();
            if (Files.exists(bundled)) {
                return bundled;
            }
        }
        return given;
    }
}
