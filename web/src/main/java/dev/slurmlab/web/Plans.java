package dev.slurmlab.web;

import com.google.common.collect.Streams;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The commands that answer each kind of study. */
record Plans(Subject subject, WorkspaceFolder workspace) {

    private static final int MOST_REPLICAS = 200;
    private static final int MOST_RUNS = 2000;

    /** A command, and the key under which what it prints is kept. */
    record Step(String key, List<String> words) {}

    List<Step> of(WorkspaceFolder.Id id, JsonObject request) {
        String out = "--out=" + workspace.folder(id);
        return switch (id.kind()) {
            case "variants" -> variant(id, request, out);
            case "searches" ->
                List.of(new Step(
                        "result",
                        subject.command(
                                "optimize",
                                Streams.concat(
                                        options("--minimize=", request, "minimize"),
                                        options("--maximize=", request, "maximize"),
                                        options("--keep=", request, "keep"),
                                        AllowedChanges.checked(texts(request, "search")).stream()
                                                .map("--search="::concat),
                                        Stream.of(
                                                "--runs=" + count(request, "runs", 200, MOST_RUNS),
                                                out,
                                                "--force",
                                                "--json")))));
            case "runs" -> List.of(new Step("text", run(id.name(), out)));
            default ->
                List.of(new Step(
                        "text",
                        id.name().equals("fit")
                                ? subject.command("fit", Stream.of(out, "--force"))
                                : subject.command("validate", Stream.empty())));
        };
    }

    /** A command that refuses a variant's changes if they are wrong. */
    List<String> check(JsonObject request) {
        return subject.command(
                "check",
                AllowedChanges.checked(texts(request, "changes")).stream().map("--set="::concat));
    }

    /** Each sweep resumes the one before with more replicas, so that a first answer comes early. */
    private List<Step> variant(WorkspaceFolder.Id id, JsonObject request, String out) {
        List<String> changes = AllowedChanges.checked(texts(request, "changes"));
        if (changes.isEmpty() || id.name().startsWith("_")) {
            throw new Refusal(
                    400,
                    changes.isEmpty() ? "nothing is changed" : "a variant's name cannot begin with _",
                    "change a setting, and name the variant");
        }
        int replicas = count(request, "replicas", 10, MOST_REPLICAS);
        List<Step> steps = new ArrayList<>();
        for (int reached = 0; reached < replicas; ) {
            reached = Math.min(replicas, reached * 3 + 1);
            steps.add(new Step(
                    "result",
                    subject.command(
                            "sweep",
                            Streams.concat(
                                    changes.stream().map(AllowedChanges::asAxis),
                                    Stream.of("--replicas=" + reached, out, "--json"),
                                    Stream.of("--force").filter(any -> steps.isEmpty())))));
        }
        steps.add(new Step(
                "patch",
                List.of(
                        "patch",
                        subject.options().get(0),
                        "--from=" + workspace.folder(id),
                        "--variant=2",
                        "--out=" + workspace.scratch(id),
                        "--force",
                        "--json")));
        return steps;
    }

    private List<String> run(String name, String out) {
        if (name.equals("_today")) {
            return subject.command("run", Stream.of(out, "--force"));
        }
        Stream<String> words = name.equals("_history")
                ? Stream.concat(
                        Stream.of(
                                "import",
                                subject.history()
                                        .orElseThrow(() -> new Refusal(
                                                404, "this site has no history", "start serve on an export"))
                                        .toString(),
                                "--config=" + subject.options().get(0)),
                        subject.options().stream().skip(1).filter(option -> !option.startsWith("--workload=")))
                : Stream.of(
                        "run",
                        workspace
                                .folder(new WorkspaceFolder.Id("variants", name))
                                .toString(),
                        "--variant=2");
        return Streams.concat(words, Stream.of(out, "--force"), subject.plugins().stream())
                .toList();
    }

    private static Stream<String> options(String option, JsonObject request, String key) {
        return texts(request, key).stream().map(option::concat);
    }

    private static List<String> texts(JsonObject request, String key) {
        JsonElement list = request.has(key) ? request.get(key) : new JsonArray();
        if (!list.isJsonArray() || !list.getAsJsonArray().asList().stream().allMatch(JsonElement::isJsonPrimitive)) {
            throw new Refusal(400, key + " is not a list of strings", "see docs/serve.md");
        }
        return list.getAsJsonArray().asList().stream()
                .map(JsonElement::getAsString)
                .toList();
    }

    private static int count(JsonObject request, String key, int unset, int most) {
        return request.has(key)
                ? (int) new Setting(key, request.get(key).toString().replace("\"", ""), Location.NONE).asLong(1, most)
                : unset;
    }
}
