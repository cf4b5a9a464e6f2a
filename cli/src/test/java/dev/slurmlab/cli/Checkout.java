package dev.slurmlab.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** Where the tests find their files. */
public final class Checkout {
    public static final Path ROOT =
            Path.of(System.getProperty("slurmlab.root", "..")).toAbsolutePath().normalize();

    private Checkout() {}

    /** A path under ../shared. The test is skipped where that folder is absent. */
    public static Path shared(String relative) {
        Path shared = ROOT.resolveSibling("shared");
        Assumptions.assumeTrue(Files.isDirectory(shared), "../shared is absent");
        return shared.resolve(relative);
    }
}
