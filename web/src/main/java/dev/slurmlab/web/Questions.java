package dev.slurmlab.web;

import com.google.common.collect.Streams;
import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.slurmlab.formats.output.Harmless;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The short commands, whose answers a request waits for. */
final class Questions {
    private static final int AT_ONCE = 2;
    private static final int PATIENCE_SECONDS = 20;

    /** Options whose values sbatch would read as files are left out. */
    private static final Pattern SBATCH = Pattern.compile(
            "--(?:nodes|ntasks|cpus-per-task|time|mem|gpus|partition|qos|account|constraint)=[^\\s]{1,100}");

    private final CommandRunner commands;
    private final Semaphore turns = new Semaphore(AT_ONCE, true);

    Questions(CommandRunner commands) {
        this.commands = commands;
    }

    /** As a person would type it. */
    static String typed(List<String> words) {
        return "slurmlab "
                + words.stream()
                        .filter(word -> !word.equals("--json") && !word.equals("--force"))
                        .map(Harmless::word)
                        .collect(Collectors.joining(" "));
    }

    JsonObject ask(List<String> words) throws InterruptedException {
        if (!turns.tryAcquire(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            throw new Refusal(429, "the server is busy", "try again");
        }
        try {
            CommandRunner.Reply reply = commands.call(words);
            if (reply.exit() != 0 && reply.out().isEmpty()) {
                throw new Refusal(reply);
            }
            JsonObject answer = new JsonObject();
            answer.addProperty("command", typed(words));
            if (words.contains("--json")) {
                answer.add("result", JsonParser.parseString(reply.out()));
            } else {
                answer.addProperty("text", reply.out());
            }
            answer.add(
                    "warnings",
                    new Gson()
                            .toJsonTree(reply.err()
                                    .lines()
                                    .filter(line -> line.contains("warning: "))
                                    .toList()));
            return answer;
        } finally {
            turns.release();
        }
    }

    /** A question about a stored run. Each value is attached to its option, so that none can pass for another. */
    static List<String> about(Path run, String question, Map<String, List<String>> asked, List<String> plugins) {
        Function<String, Stream<String>> given =
                name -> asked.getOrDefault(name, List.of()).stream().filter(value -> !value.isEmpty());
        Stream<String> at = given.apply("at").map("--at="::concat);
        Stream<String> job = given.apply("job").limit(1).filter(id -> id.matches("\\d[\\w+\\[\\],%:-]*"));
        Stream<String> rest = switch (question) {
            case "squeue", "sinfo" -> at;
            case "explain" -> Stream.concat(at, job);
            case "scontrol" -> Streams.concat(at, Stream.of("show", "job"), job);
            case "predict" ->
                Streams.concat(
                        at,
                        given.apply("user").map("--user="::concat),
                        Stream.of("--"),
                        given.apply("option").map(Questions::sbatchOption));
            default -> throw new Refusal(404, "there is no such question", "see docs/serve.md");
        };
        return Streams.concat(Stream.of(question, "--run=" + run), plugins.stream(), rest)
                .toList();
    }

    private static String sbatchOption(String option) {
        if (!SBATCH.matcher(option).matches()) {
            throw new Refusal(400, "'" + option + "' is no option that can be given here", "write one like --nodes=2");
        }
        return option;
    }
}
