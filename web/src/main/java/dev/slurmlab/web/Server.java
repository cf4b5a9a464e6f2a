package dev.slurmlab.web;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.slurmlab.analysis.page.Page;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Times;
import dev.slurmlab.formats.output.Json;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.util.JavalinBindException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The routes of {@code serve}, which docs/serve.md lists. */
public final class Server implements AutoCloseable {
    private static final int MOST_REQUEST_BYTES = 64 * 1024;
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css");

    /**
     * Where the server listens.
     *
     * @param otherHosts further names by which browsers may reach it
     * @param basePath what a proxy puts before every path: empty, or beginning with a slash and not ending with one
     */
    public record Address(String host, int port, List<String> otherHosts, String basePath) {}

    private final Address address;
    private final Subject subject;
    private final RequestGuard guard;
    private final WorkspaceFolder workspace;
    private final Plans plans;
    private final Studies studies;
    private final Questions questions;
    private final Javalin javalin;
    private Map.@Nullable Entry<List<Object>, RunIndex> indexed;

    public Server(Address address, Subject subject, Path folder, CommandRunner commands) throws IOException {
        this.address = address;
        this.subject = subject;
        guard = new RequestGuard(
                Stream.concat(Stream.of(shownHost()), address.otherHosts.stream())
                        .toList(),
                address.basePath);
        workspace = new WorkspaceFolder(folder);
        workspace.claim(
                subject.site().settings().text("ClusterName", subject.options().get(0)));
        plans = new Plans(subject, workspace);
        studies = new Studies(commands, workspace, plans);
        questions = new Questions(commands);
        javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.http.maxRequestSize = MOST_REQUEST_BYTES;
            config.router.contextPath = address.basePath.isEmpty() ? "/" : address.basePath;
            route(config.routes);
        });
        try {
            javalin.start(address.host, address.port);
        } catch (JavalinBindException e) {
            throw new InputException(
                    "cannot listen on " + address.host + ":" + address.port,
                    "give another --port, or 0 for a free one");
        }
    }

    /** With the token. */
    public String url() {
        return "http://" + shownHost() + ":" + javalin.port() + address.basePath + "/?token=" + guard.token;
    }

    private String shownHost() {
        return address.host.contains(":") ? "[" + address.host + "]" : address.host;
    }

    private void route(RoutesConfig routes) {
        routes.before(guard::check);
        routes.exception(Refusal.class, (refusal, request) -> refuse(request, refusal.status, refusal));
        routes.exception(InputException.class, (mistake, request) -> refuse(request, 400, mistake));
        routes.get("/", request -> file(request, "index.html"));
        routes.get("/app/{file}", request -> file(request, request.pathParam("file")));
        routes.get("/api/site", request -> {
            JsonObject answer = questions.ask(subject.command("check", Stream.of("--json")));
            answer.add("site", JsonParser.parseString(Json.compact(new SiteView(subject.site()).json())));
            answer.addProperty("has_history", subject.history().isPresent());
            send(request, answer);
        });
        routes.get("/api/{kind}", request -> {
            JsonArray all = new JsonArray();
            for (WorkspaceFolder.Id id : workspace.list(request.pathParam("kind"))) {
                all.add(studies.read(id));
            }
            send(request, all);
        });
        routes.get("/api/{kind}/{name}", request -> send(request, studies.read(id(request))));
        routes.put("/api/{kind}/{name}", request -> {
            JsonObject body = body(request);
            if (id(request).kind().equals("variants")
                    && workspace.list("variants").contains(id(request))) {
                // A mistake must not cost the variant that is there.
                questions.ask(plans.check(body));
            }
            studies.start(id(request), body);
            send(request.status(202), studies.read(id(request)));
        });
        routes.post("/api/{kind}/{name}/cancel", request -> {
            studies.cancel(id(request));
            send(request, studies.read(id(request)));
        });
        routes.delete("/api/{kind}/{name}", request -> {
            studies.delete(id(request));
            send(request, new JsonObject());
        });
        routes.get("/api/{kind}/{name}/{question}", this::question);
    }

    private void question(Context request) throws IOException, InterruptedException {
        WorkspaceFolder.Id id = id(request);
        Path folder = workspace.folder(id);
        String question = request.pathParam("question");
        if (!Files.isDirectory(folder)
                || !(question.equals("report") || id.kind().equals("runs"))) {
            throw new Refusal(404, "there is no such run or report", "run it first");
        }
        switch (question) {
            case "report" -> {
                if (id.kind().equals("runs")) {
                    questions.ask(Stream.concat(Stream.of("report", folder.toString()), subject.plugins().stream())
                            .toList());
                }
                if (!Files.isRegularFile(folder.resolve("report.html"))) {
                    throw new Refusal(404, "there is no report yet", "wait until the runs are done");
                }
                request.header("Content-Disposition", "attachment; filename=" + id.name() + ".html")
                        .contentType("text/html")
                        .result(Files.readAllBytes(folder.resolve("report.html")));
            }
            case "jobs" ->
                send(
                        request,
                        Json.compact(
                                index(folder).page(text(request, "search", ""), text(request, "sort", "job_id"), (int)
                                        number(request, "page", 0))));
            case "zoom" ->
                send(
                        request,
                        Json.compact(
                                index(folder).zoom(number(request, "from", 0), number(request, "until", Times.NEVER))));
            default ->
                send(
                        request,
                        questions.ask(Questions.about(folder, question, request.queryParamMap(), subject.plugins())));
        }
    }

    /** One run at a time is held, which bounds the memory. */
    private synchronized RunIndex index(Path folder) throws IOException {
        FileTime made = Files.getLastModifiedTime(folder.resolve("run.db"));
        List<Object> key = List.of(folder, made);
        if (indexed == null || !indexed.getKey().equals(key)) {
            indexed = null;
            indexed = Map.entry(key, new RunIndex(folder));
        }
        return indexed.getValue();
    }

    private static String text(Context request, String name, String unset) {
        return Objects.requireNonNullElse(request.queryParam(name), unset);
    }

    private static long number(Context request, String name, long unset) {
        String given = request.queryParam(name);
        return given == null
                ? unset
                : new Setting(name, given, Location.NONE)
                        .asLong(0, name.equals("page") ? Integer.MAX_VALUE : Times.NEVER);
    }

    private static WorkspaceFolder.Id id(Context request) {
        return new WorkspaceFolder.Id(request.pathParam("kind"), request.pathParam("name"));
    }

    private static JsonObject body(Context request) throws IOException {
        byte[] bytes = request.bodyInputStream().readNBytes(MOST_REQUEST_BYTES + 1);
        if (bytes.length > MOST_REQUEST_BYTES) {
            throw new Refusal(413, "the request is past the limit of 64 KiB", "send fewer changes");
        }
        try {
            return JsonParser.parseString(bytes.length == 0 ? "{}" : new String(bytes, StandardCharsets.UTF_8))
                    .getAsJsonObject();
        } catch (JsonParseException | IllegalStateException e) {
            throw new Refusal(400, "the request is not a JSON object", "see docs/serve.md");
        }
    }

    private static void file(Context request, String name) {
        InputStream bytes = !name.matches("[a-z-]+\\.(?:html|js|css)")
                ? null
                : name.equals("echarts.js")
                        ? Page.class.getResourceAsStream("echarts/echarts.min.js")
                        : Server.class.getResourceAsStream("app/" + name);
        if (bytes == null) {
            throw new Refusal(404, "there is no such page", "go to the address that slurmlab printed");
        }
        request.contentType(TYPES.get(name.substring(name.indexOf('.') + 1)) + "; charset=utf-8")
                .result(bytes);
    }

    private static void refuse(Context request, int status, Exception why) {
        send(request.status(status), Json.compact(Json.object().put("error", why.getMessage())));
    }

    private static void send(Context request, Object json) {
        request.contentType("application/json; charset=utf-8")
                .result(json.toString().getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void close() {
        javalin.stop();
        studies.close();
    }
}
