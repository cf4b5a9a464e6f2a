package dev.slurmlab.analysis.search;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.slurmlab.analysis.sweep.Sweep;
import dev.slurmlab.analysis.variant.Patches;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.output.Staging;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The folder of a search: its answer and page, the patch, a sweep of the confirming runs, and one that keeps all other runs. */
public final class SearchFolder implements Staging.Kind {
    static final String ANSWER = "search.json";
    static final String PAGE = "report.html";
    static final String RUNS = "runs";
    static final String PATCH = "patch";

    private static final String CONFIRMATION = "confirmation";
    private static final int FORMAT = 1;

    public static boolean isIn(Path folder) {
        return read(folder).isPresent();
    }

    public static Path confirmation(Path folder) {
        return folder.resolve(CONFIRMATION);
    }

    /** The changes that a finished search recommends. */
    public static List<String> winner(Path folder) {
        JsonArray changes = read(folder).orElseThrow().getAsJsonArray("changes");
        if (changes == null || changes.isEmpty()) {
            throw new InputException(
                    Location.of(folder.toString()),
                    changes == null
                            ? "holds a search that has not ended"
                            : "holds a search that found nothing better than today",
                    changes == null
                            ? "repeat its command to finish it"
                            : "name a variant that it tried with --variant, or give --set");
        }
        return changes.asList().stream().map(JsonElement::getAsString).toList();
    }

    /** A digest of all that decides the search in a folder. */
    static Optional<String> request(Path folder) {
        return read(folder).map(json -> json.get("request").getAsString());
    }

    /** What stands in {@link #ANSWER} from the beginning. */
    static Json heading(String request) {
        return Json.object().put("search_format", FORMAT).put("request", request);
    }

    private static Optional<JsonObject> read(Path folder) {
        try {
            return Optional.of(JsonParser.parseString(Files.readString(folder.resolve(ANSWER))))
                    .filter(JsonElement::isJsonObject)
                    .map(JsonElement::getAsJsonObject)
                    .filter(json -> json.has("search_format") && json.has("request"));
        } catch (IOException | JsonParseException e) {
            return Optional.empty();
        }
    }

    @Override
    public String noun() {
        return "a search";
    }

    @Override
    public boolean recognises(Path folder) {
        return isIn(folder);
    }

    @Override
    public Predicate<String> ownFiles(Path folder) {
        Map<String, Predicate<String>> parts = Map.of(
                RUNS,
                Sweep.kind().ownFiles(folder.resolve(RUNS)),
                CONFIRMATION,
                Sweep.kind().ownFiles(confirmation(folder)),
                PATCH,
                new Patches().ownFiles(folder));
        boolean page = Output.isPage(folder.resolve(PAGE));
        return name -> name.equals(ANSWER)
                || (page && name.equals(PAGE))
                || parts.entrySet().stream()
                        .anyMatch(part -> name.equals(part.getKey())
                                || (name.startsWith(part.getKey() + "/")
                                        && part.getValue()
                                                .test(name.substring(
                                                        part.getKey().length() + 1))));
    }
}
