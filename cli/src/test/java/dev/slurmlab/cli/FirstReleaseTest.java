package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** What was written against release 0.1.0 still compiles and runs. */
class FirstReleaseTest extends JavaExamples {
    @Override
    Path root() {
        return Checkout.ROOT.resolve("cli/src/test/resources/release-0.1.0");
    }

    @Test
    void theExamplePluginsRunFromAJar() throws IOException {
        Path jar = new Jars().classes(classes, "org").classes(services(), "").write(temp.resolve("p/example.jar"));

        Cli run = Cli.ok(
                "run",
                MICRO,
                "--plugin-dir=" + jar.getParent(),
                "--set=SchedulerType=sched/easy",
                "--set=PriorityType=priority/expansion",
                "--set=JobSubmitPlugins=cap",
                "--set=TimeLimitCap=8:00:00",
                "--out=" + temp.resolve("run"));

        assertThat(run.out()).contains("sched/easy, priority/expansion, job_submit/cap");
        assertThat(Cli.ok("sacct", "--run", temp.resolve("run"), "-Xn").out()).hasLineCount(500);
    }

    @ParameterizedTest
    @ValueSource(strings = {"CapTest", "EasyTest", "ExpansionTest"})
    void theExamplePluginsPassTheirOwnTests(String name) throws Exception {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()}, FirstReleaseTest.class.getClassLoader())) {
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(DiscoverySelectors.selectClass(loader, "org.example.slurmlab." + name))
                                    .build(),
                            listener);
        }

        TestExecutionSummary summary = listener.getSummary();
        assertThat(summary.getFailures().stream().map(TestExecutionSummary.Failure::getException))
                .isEmpty();
        assertThat(summary.getTestsSucceededCount()).isPositive().isEqualTo(summary.getTestsFoundCount());
    }

    /** The timeline that testkit.md expected was wrong in 0.1.0 too: job 2 fits beside job 1. */
    @Test
    void theFragmentsDoWhatTheyDid() throws Exception {
        assertThat(runFragments()).singleElement().asString().contains("""
                but was:
                1         00:00    10:00  n[1-2]     COMPLETED
                2         00:10    05:10  n1         COMPLETED
                3             -    02:00  -          CANCELLED
                """);
    }
}
