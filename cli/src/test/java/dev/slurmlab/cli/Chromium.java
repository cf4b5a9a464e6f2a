package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Assumptions;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Opens pages in headless Chromium. A test that needs it is skipped where it is not on the PATH. */
final class Chromium {
    /** A page after its scripts have run, and what it wrote to the console, errors included. */
    record Rendered(String dom, List<String> console) {}

    private Chromium() {}

    static Rendered render(Path page, Path scratch) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                find("chromium").toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--enable-logging=stderr",
                "--user-data-dir=" + Files.createTempDirectory(scratch, "profile"),
                "--dump-dom",
                page.toUri().toString()));
        if ("root".equals(System.getProperty("user.name"))) {
            command.add(1, "--no-sandbox");
        }
        Path dom = scratch.resolve("dom.html");
        Path log = scratch.resolve("chromium.log");
        Process browser = new ProcessBuilder(command)
                .redirectOutput(dom.toFile())
                .redirectError(log.toFile())
                .start();
        try {
            assertThat(browser.waitFor(3, TimeUnit.MINUTES)).as("Chromium ends").isTrue();
        } finally {
            browser.destroyForcibly();
        }
        return new Rendered(
                Files.readString(dom),
                Files.readAllLines(log).stream()
                        .filter(line -> line.contains(":CONSOLE"))
                        .toList());
    }

    /** A browser to be driven as a person would. */
    static ChromeDriver open(Path scratch) throws IOException {
        ChromeOptions options = new ChromeOptions()
                .setBinary(find("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--window-size=1200,1000",
                        "--user-data-dir=" + Files.createTempDirectory(scratch, "profile"));
        if ("root".equals(System.getProperty("user.name"))) {
            options.addArguments("--no-sandbox");
        }
        ChromeDriver browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(find("chromedriver").toFile())
                        .build(),
                options);
        browser.manage().timeouts().implicitlyWait(Duration.ofMinutes(1));
        return browser;
    }

    private static Path find(String program) {
        Optional<Path> found = Splitter.on(File.pathSeparatorChar)
                .splitToStream(System.getenv().getOrDefault("PATH", ""))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
        Assumptions.assumeTrue(found.isPresent(), program + " is not on the PATH");
        return found.orElseThrow();
    }
}
