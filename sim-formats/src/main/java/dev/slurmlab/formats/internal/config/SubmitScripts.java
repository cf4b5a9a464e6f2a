package dev.slurmlab.formats.internal.config;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.text.InputFiles;
import dev.slurmlab.formats.text.TextFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Gathers job_submit.lua, and the files beneath its folder that it may read. A script names its modules and tables only as
 * it runs, so those are taken that any of its strings could name. They are then part of the site, and stored with it.
 */
public final class SubmitScripts {
    /** The stored form of all but the script itself. */
    public static final String BUNDLE = "job_submit.files";

    private static final int MOST_FILES = 1000;
    private static final long MOST_BYTES = 16 << 20;
    private static final int LONGEST_PATH = 1024;

    /** Comments, which are passed over, and strings. */
    private static final Pattern TOKEN = Pattern.compile(
            "--\\[(=*+)\\[.*?]\\1]|--[^\\n]*+|\\[(=*+)\\[(.*?)]\\2]|\"((?:[^\"\\\\\\n]++|\\\\.)*+)\"|'((?:[^'\\\\\\n]++|\\\\.)*+)'",
            Pattern.DOTALL);

    /** Slurm's own files hold passwords and keys, and a run would store them. */
    private static final Pattern SECRET = Pattern.compile(
            "(?i)slurm(?:dbd)?\\.conf.*|acct_gather\\.conf.*|.*\\.(?:key|jwks|pem)|scontrol-show-config.*|\\..*");

    private final Path folder;
    private final InputFiles inputs;
    private final Map<String, String> texts = new TreeMap<>();
    private final Set<String> names = new LinkedHashSet<>();
    private final Set<Path> places = new LinkedHashSet<>();
    private long bytes;

    private SubmitScripts(Path folder, InputFiles inputs) {
        this.folder = folder;
        this.inputs = inputs;
        places.add(folder);
    }

    /** The site with this script as its job_submit.lua, and with the plugin that runs it. */
    public static Site withScript(Site site, Path script, InputFiles inputs) {
        SubmitScripts found =
                new SubmitScripts(script.toAbsolutePath().normalize().resolveSibling(""), inputs);
        Path bundle = script.resolveSibling(BUNDLE);
        if (Files.isRegularFile(bundle)) {
            found.texts.putAll(unbundle(inputs.open(bundle)));
        }
        site.settings().get("LuaFiles").ifPresent(list -> found.names.addAll(list.asList()));
        found.add(Site.SUBMIT_SCRIPT, script);
        for (int before = -1; before < found.texts.size() + found.places.size(); ) {
            before = found.texts.size() + found.places.size();
            List.copyOf(found.names).forEach(found::follow);
        }
        String listed = site.settings().text("JobSubmitPlugins", "");
        return site.toBuilder()
                .settings(
                        site.filtersBy("lua")
                                ? site.settings()
                                : site.settings().with("JobSubmitPlugins", listed.isEmpty() ? "lua" : "lua," + listed))
                .scripts(found.texts)
                .build();
    }

    private void add(String name, Path file) {
        bytes += file.toFile().length();
        Location where = Location.of(file.toString());
        ConfigLimits.check(texts.size() + 1, MOST_FILES, "files for job_submit.lua", where);
        ConfigLimits.check(bytes, MOST_BYTES, "bytes in the files of job_submit.lua", where);
        String text = inputs.open(file).text();
        texts.put(name, text);
        for (Matcher token = TOKEN.matcher(text); name.endsWith(".lua") && token.find(); ) {
            Stream.of(token.group(3), token.group(4), token.group(5))
                    .filter(string -> string != null && string.length() <= LONGEST_PATH)
                    .forEach(string ->
                            Splitter.on(';').omitEmptyStrings().split(string).forEach(names::add));
        }
    }

    /** Takes what a string could name: a file, a module, or, if it ends where a name would begin, a folder's files. */
    private void follow(String string) {
        String stem = string.replaceFirst("[?%*].*", "");
        for (String name : List.of(stem, stem.replace('.', '/'))) {
            // The folder had another place on the cluster, so any tail of a path may be beneath it.
            for (int from = 0; from >= 0 && from < name.length(); from = name.indexOf('/', from + 1)) {
                String tail = name.substring(from).replaceFirst("^/+", "");
                for (Path place :
                        tail.matches("[^\\p{Cntrl}]*\\w[^\\p{Cntrl}]*") ? List.copyOf(places) : List.<Path>of()) {
                    follow(place, tail);
                }
            }
        }
    }

    private void follow(Path place, String tail) {
        File named = new File(place.toFile(), tail);
        if (tail.endsWith("/") && isBeneath(named) && places.add(named.toPath().normalize())) {
            File[] files = named.listFiles();
            Arrays.stream(files == null ? new File[0] : files).sorted().forEach(this::take);
        }
        Stream.of("", ".lua", "/init.lua")
                .map(ending -> new File(named + ending))
                .forEach(this::take);
    }

    private void take(File file) {
        if (file.isFile() && isBeneath(file) && file.canRead()) {
            String name =
                    folder.relativize(file.toPath().normalize()).toString().replace(File.separatorChar, '/');
            if (!texts.containsKey(name)) {
                add(name, file.toPath());
            }
        }
    }

    /** A link may lead out of the folder, or to a secret within it. */
    private boolean isBeneath(File file) {
        try {
            Path real = file.toPath().toRealPath();
            Path root = folder.toRealPath();
            return real.startsWith(root)
                    && file.toPath().normalize().startsWith(folder)
                    && Streams.stream(root.relativize(real))
                            .noneMatch(part -> SECRET.matcher(part.toString()).matches());
        } catch (IOException | InvalidPathException e) {
            return false;
        }
    }

    /** The files that store these scripts, by name. */
    static Map<String, String> write(Map<String, String> scripts) {
        Map<String, String> others = new TreeMap<>(scripts);
        String main = others.remove(Site.SUBMIT_SCRIPT);
        if (main == null) {
            return Map.of();
        }
        return others.isEmpty()
                ? Map.of(Site.SUBMIT_SCRIPT, main)
                : ImmutableMap.of(Site.SUBMIT_SCRIPT, main, BUNDLE, new Gson().toJson(others));
    }

    static Map<String, String> read(Map<String, String> files) {
        Map<String, String> scripts = new TreeMap<>();
        Optional.ofNullable(files.get(BUNDLE))
                .ifPresent(text -> scripts.putAll(unbundle(TextFile.ofText(BUNDLE, text))));
        Optional.ofNullable(files.get(Site.SUBMIT_SCRIPT)).ifPresent(text -> scripts.put(Site.SUBMIT_SCRIPT, text));
        return scripts;
    }

    private static Map<String, String> unbundle(TextFile file) {
        try {
            return Maps.transformValues(
                    JsonParser.parseString(file.text()).getAsJsonObject().asMap(), JsonElement::getAsString);
        } catch (JsonParseException | IllegalStateException e) {
            throw new InputException(
                    file.location(),
                    "this is not what slurmlab wrote",
                    "remove it, and put the script's own files beside it");
        }
    }
}
