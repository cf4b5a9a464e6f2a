package dev.slurmlab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;

/** A server of its own, under a path prefix, used through a browser and through a plain socket. */
class ServeCommandTest {
    private static final Path MICRO = Checkout.ROOT.resolve("examples/micro");

    @TempDir
    static Path temp;

    private static Process server;
    private static URI address;

    @BeforeAll
    static void start() throws IOException {
        server = new ProcessBuilder(Stream.concat(
                                RealSlurm.slurmlab().stream(),
                                Stream.of(
                                        "serve",
                                        MICRO.toString(),
                                        "--port=0",
                                        "--base-path=/node/a/1",
                                        "--workspace=" + temp.resolve("workspace")))
                        .toList())
                .redirectError(temp.resolve("err").toFile())
                .start();
        address = URI.create(new BufferedReader(new InputStreamReader(server.getInputStream(), UTF_8)).readLine());
    }

    @AfterAll
    static void stop() throws InterruptedException {
        server.destroyForcibly().waitFor();
    }

    private static String token() {
        return "Authorization: token " + address.getQuery().substring("token=".length());
    }

    /** The whole response. A client library would not let a test choose Host. */
    private static String send(String method, String path, String body, String... headers) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), address.getPort())) {
            String host =
                    Stream.of(headers).anyMatch(header -> header.startsWith("Host:")) ? "" : "Host: localhost:8000\r\n";
            socket.getOutputStream()
                    .write((method + " " + address.getPath() + path + " HTTP/1.1\r\n" + host
                                    + "Connection: close\r\nContent-Length: " + body.length()
                                    + (headers.length == 0 ? "" : "\r\n") + String.join("\r\n", headers) + "\r\n\r\n"
                                    + body)
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "app/main.js", "app/echarts.js", "api/site", "api/variants"})
    void everyRouteNeedsTheTokenAndOneOfOurNames(String path) throws IOException {
        assertThat(send("GET", path, "", token())).startsWith("HTTP/1.1 200");
        assertThat(send("GET", path, "")).startsWith("HTTP/1.1 401");
        assertThat(send("GET", path + "?token=wrong", "")).startsWith("HTTP/1.1 401");
        assertThat(send("GET", path, "", token(), "Host: elsewhere.invalid")).startsWith("HTTP/1.1 403");
        assertThat(send("GET", path, "", token(), "Origin: http://localhost:8001"))
                .startsWith("HTTP/1.1 403");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Config=other",
                "workload=other",
                "Accounts=other",
                "Generate=other",
                "Include=other",
                "PluginDir=other",
                "JobSubmitScript=other",
                "JobSubmitPlugins=lua",
                "LuaFiles=other",
                "EventsFile=other",
                "EnergyPrice=other.csv",
                "EnergyPrice.other=1",
                "Load=1\\nConfig=other"
            })
    void aRequestNamesNoFile(String change) throws IOException {
        assertThat(send("PUT", "api/variants/x", "{\"changes\":[\"" + change + "\"]}", token()))
                .startsWith("HTTP/1.1 400");
        assertThat(send("PUT", "api/searches/x", "{\"search\":[\"" + change + "\"]}", token()))
                .startsWith("HTTP/1.1 400");
    }

    @Test
    void namesAndSizesAreBoundedAndTheWorkspaceIsPrivate() throws IOException {
        assertThat(address.getHost()).isEqualTo("127.0.0.1");
        assertThat(send("PUT", "api/variants/a.b", "{\"changes\":[\"Load=2\"]}", token()))
                .startsWith("HTTP/1.1 400");
        assertThat(send("PUT", "api/variants/x", " ".repeat(65_537), token())).startsWith("HTTP/1.1 413");
        assertThat(send("PUT", "api/variants/x", "{\"changes\":[\"Load=2\"],\"replicas\":201}", token()))
                .startsWith("HTTP/1.1 400");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(temp.resolve("workspace"))))
                .isEqualTo("rwx------");
    }

    @Test
    void aWorkspaceIsOneClustersOwn() {
        Cli other = Cli.run("serve", Checkout.ROOT.resolve("examples/site"), "--workspace", temp.resolve("workspace"));

        assertThat(other.exit()).isEqualTo(2);
        assertThat(other.err()).contains("holds the studies of 'micro'");
    }

    @Test
    void aChangeGivesTheCommandsAnswerAndItsRunCanBeExplored() throws IOException {
        String key = "SchedulerParameters.bf_max_job_user";
        JsonObject sweep = Cli.ok("sweep", MICRO, "--vary", key + "=3", "--out", temp.resolve("sweep"), "--json")
                .json();
        ChromeDriver browser = Chromium.open(temp);
        try {
            browser.get(address.toString());
            browser.findElement(By.linkText("Change something, and see what happens"))
                    .click();
            assertThat(browser.getCurrentUrl()).doesNotContain("token");
            WebElement field = browser.findElement(By.name(key));
            field.clear();
            field.sendKeys("lots", Keys.ENTER);
            assertThat(browser.findElement(By.cssSelector("[aria-invalid] ~ .error"))
                            .getText())
                    .contains("is not a whole number");
            field.clear();
            field.sendKeys("3", Keys.ENTER);
            assertThat(browser.findElement(By.xpath("//section[h2='To apply it']"))
                            .getText())
                    .contains("+SchedulerParameters=bf_max_job_user=3");
            assertThat(browser.findElement(By.id("answer")).getText())
                    .isEqualTo(sweep.getAsJsonArray("answers")
                            .get(0)
                            .getAsJsonObject()
                            .get("text")
                            .getAsString());
            assertThat(browser.findElement(By.xpath("//section[h2='Who loses']"))
                            .getText())
                    .contains("user user1");
            assertThat(send("PUT", "api/variants/variant-1", "{\"changes\":[\"PriorityWeightAge=lots\"]}", token()))
                    .startsWith("HTTP/1.1 400");
            String own = browser.getCurrentUrl();
            browser.findElement(By.linkText("Variants")).click();
            assertThat(browser.findElement(By.cssSelector("#compared table")).getText())
                    .contains("Today", "variant-1", "CPU utilisation");
            browser.get(own);

            browser.findElement(By.linkText("Explore its run")).click();
            browser.findElement(By.name("search")).sendKeys("200");
            assertThat(browser.findElement(By.xpath("//small[.='1 job']")).isDisplayed())
                    .isTrue();
            String whole = browser.findElement(By.xpath("//small[starts-with(., 'Here the queue peaks')]"))
                    .getText()
                    .replaceFirst(".*(steps of [^,]*).*", "$1");
            browser.executeScript("scrollTo(0, 0)");
            new Actions(browser)
                    .moveToElement(browser.findElement(By.tagName("canvas")), 0, -240)
                    .clickAndHold()
                    .moveByOffset(60, 0)
                    .moveByOffset(60, 0)
                    .release()
                    .perform();
            assertThat(browser.findElement(By.xpath(
                                    "//small[starts-with(., 'Here the queue peaks') and not(contains(., '%s'))]"
                                            .formatted(whole)))
                            .isDisplayed())
                    .isTrue();
            assertThat(browser.getCurrentUrl()).contains("zoom=");
            browser.findElement(By.linkText("200")).click();
            List<String> story = Cli.ok("explain", "--run", temp.resolve("workspace/runs/variant-1"), 200)
                    .out()
                    .lines()
                    .toList();
            assertThat(browser.findElement(By.cssSelector("#story pre")).getText())
                    .contains(story.subList(0, 3));
        } finally {
            browser.quit();
        }
    }

    @Test
    void aReportStatesItsTruePeakFitsAPhoneAndPrintsWhole() throws IOException {
        Path run = temp.resolve("run");
        Cli.ok("run", MICRO, "--out", run);
        Cli.ok("report", run);
        List<String> rows =
                Cli.ok("timeline", "--run", run, "--step", "1s").out().lines().toList();
        int column = List.of(rows.get(0).split(",", -1)).indexOf("pending_jobs");
        long peak = rows.stream()
                .skip(1)
                .mapToLong(row -> Long.parseLong(row.split(",", -1)[column]))
                .max()
                .orElseThrow();
        ChromeDriver browser = Chromium.open(temp);
        try {
            browser.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", 390, "height", 800, "deviceScaleFactor", 1, "mobile", false));
            browser.get(run.resolve("report.html").toUri().toString());
            assertThat(browser.findElement(By.tagName("main")).getText())
                    .contains("The queue peaked at " + peak + " jobs");
            assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
                    .isLessThanOrEqualTo(390);
            browser.findElement(By.cssSelector("input[type=search]")).sendKeys("200");
            assertThat(browser.findElement(By.cssSelector("input + .code")).getText())
                    .startsWith("Job 200 of ")
                    .contains("waited");
            browser.executeScript("dispatchEvent(new Event('beforeprint'))");
            assertThat(browser.findElements(By.className("paper")))
                    .hasSameSizeAs(browser.findElements(By.className("chart")));
            assertThat(browser.findElements(By.cssSelector("main details")))
                    .allMatch(folded -> folded.getDomAttribute("open") != null);
        } finally {
            browser.quit();
        }
    }
}
