package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the two shell scripts in a small checkout, with stand-ins for Maven and Java. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
    private static final String MAVEN = """
            #!/bin/sh
            echo "noise from Maven"
            echo build >> builds
            sleep 0.2
            [ ! -e broken ] && mkdir -p cli/target/lib && touch cli/target/lib/slurmlab.jar
            """;
    private static final String JAVA = """
            #!/bin/sh
            for word; do
                case $word in -XX:SharedArchiveFile=*) [ -e "${word#*=}" ] || touch "${word#*=}" ;; esac
                printf '%s\\n' "$word"
            done
            """;

    @TempDir
    Path folder;

    private Path checkout;
    private Path link;

    @BeforeEach
    void makeCheckout() throws IOException {
        checkout = folder.resolve("a checkout");
        for (String file : List.of("slurmlab", "pom.xml", "cli/pom.xml", "cli/src/main/sh/slurmlab")) {
            Files.createDirectories(checkout.resolve(file).getParent());
            Files.copy(Checkout.ROOT.resolve(file), checkout.resolve(file), StandardCopyOption.COPY_ATTRIBUTES);
        }
        Path bin = Files.createDirectories(folder.resolve("tools/bin"));
        assertThat(Files.writeString(bin.resolve("mvn"), MAVEN).toFile().setExecutable(true))
                .isTrue();
        assertThat(Files.writeString(bin.resolve("java"), JAVA).toFile().setExecutable(true))
                .isTrue();
        link = Files.createSymbolicLink(bin.resolve("link"), Path.of("../../a checkout/slurmlab"));
    }

    @Test
    void twoAtOnceBuildOnceAndKeepStandardOutputClean() throws Exception {
        Process one = start("", "run", "two words", "*");
        Process other = start("", "run");

        assertThat(output(one)).endsWith("run", "two words", "*").noneMatch(word -> word.contains("noise"));
        assertThat(output(other)).anyMatch(word -> word.startsWith("-XX:SharedArchiveFile="));
        assertThat(Files.readAllLines(checkout.resolve("builds"))).hasSize(1);
    }

    @Test
    void aChangeRebuildsAndDropsOldJars() throws Exception {
        output(start("", "run"));
        Path old = Files.createFile(checkout.resolve("cli/target/lib/old.jar"));
        Files.setLastModifiedTime(checkout.resolve("cli/target/built.stamp"), FileTime.fromMillis(0));

        output(start("", "run"));

        assertThat(Files.readAllLines(checkout.resolve("builds"))).hasSize(2);
        assertThat(old).doesNotExist();
    }

    @Test
    void aFailedBuildRunsNothingAndIsTriedAgain() throws Exception {
        Path broken = Files.createFile(checkout.resolve("broken"));
        Process failed = start("", "run");

        assertThat(failed.inputReader().lines()).isEmpty();
        assertThat(failed.waitFor()).isEqualTo(1);
        Files.delete(broken);
        assertThat(output(start("", "run"))).endsWith("run");
    }

    @Test
    void flagsFollowTheCommandAndYieldToTheUsers() throws Exception {
        Files.write(folder.resolve("big.swf.gz"), new byte[2 << 20]);
        assertThat(output(start("", "run", "--workload=big.swf.gz")))
                .contains("-XX:+UseSerialGC")
                .doesNotContain("-XX:TieredStopAtLevel=1");
        Files.writeString(
                Files.createDirectory(folder.resolve("fitted")).resolve("sim.conf"),
                "EventsFile=\"../fitted/../big.swf.gz\"\r\n");
        assertThat(output(start("", "sweep", "fitted"))).doesNotContain("-XX:TieredStopAtLevel=1");
        assertThat(output(start("", "run", "--out", "big.swf.gz"))).contains("-XX:TieredStopAtLevel=1");
        assertThat(output(start("-Xmx1g -XX:+UseG1GC", "check")))
                .containsSubsequence("-XX:TieredStopAtLevel=1", "-Xmx1g", "-XX:+UseG1GC", "-jar")
                .doesNotContain("-XX:+UseSerialGC");
    }

    private Process start(String javaOptions, String... args) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(link.toString()), Stream.of(args))
                        .toList())
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        Map<String, String> environment = builder.environment();
        environment.keySet().retainAll(Set.of("PATH"));
        environment.merge("PATH", link.getParent().toString(), (rest, tools) -> tools + ":" + rest);
        environment.put("JAVA_HOME", folder.resolve("tools").toString());
        environment.put("JAVA_OPTS", javaOptions);
        return builder.start();
    }

    private static List<String> output(Process process) throws InterruptedException {
        List<String> lines = process.inputReader().lines().toList();
        assertThat(process.waitFor()).isZero();
        return lines;
    }
}
