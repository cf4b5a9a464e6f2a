package dev.slurmlab.analysis.sweep;

import dev.slurmlab.api.InputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a user asks of Slurm's clients through --sbatch and the environment, sorted into what passes and what cannot. */
final class SbatchOptions {
    /** The form of a name that may be written into a script. */
    static final String CLUSTER_NAME = "\\w[\\w.-]*";

    private static final Pattern ARRAY = Pattern.compile("([\\d,:\\[\\]-]*)(?:%(\\d{1,9}))?");
    private static final String SHORT_FLAGS = "hHOQsvVW";
    private static final Set<String> LONG_FLAGS = Set.of(
            "contiguous",
            "exclusive",
            "get-user-env",
            "hold",
            "ignore-pbs",
            "nice",
            "no-kill",
            "no-requeue",
            "overcommit",
            "oversubscribe",
            "parsable",
            "propagate",
            "reboot",
            "requeue",
            "spread-job",
            "use-min-nodes",
            "verbose");
    private static final String LOGS = "each task has its log in the sweep's folder";
    private static final String NO_ARRAY = "sbatch would not submit the array";

    private enum Handling {
        READ,
        SET_ASIDE,
        REFUSED
    }

    /** The options that cannot go to sbatch as they are. It takes any abbreviation that is not ambiguous. */
    private enum Special {
        CLUSTERS("cluster", "s", "M", true, Handling.READ, "", "SBATCH_CLUSTERS", "SLURM_CLUSTERS"),
        ARRAY("ar", "ray", "a", true, Handling.READ, "", "SBATCH_ARRAY_INX"),
        NAME("j", "ob-name", "J", true, Handling.SET_ASIDE, "the array is found by its name", "SBATCH_JOB_NAME"),
        OUTPUT("ou", "tput", "o", true, Handling.SET_ASIDE, LOGS, "SBATCH_OUTPUT"),
        ERROR("er", "ror", "e", true, Handling.SET_ASIDE, LOGS, "SBATCH_ERROR"),
        INPUT("in", "put", "i", true, Handling.SET_ASIDE, "the tasks read no input", "SBATCH_INPUT"),
        CHDIR("ch", "dir", "D", true, Handling.SET_ASIDE, "the tasks run in the sweep's folder"),
        WAIT("wait", "", "W", false, Handling.SET_ASIDE, "slurmlab does the waiting", "SBATCH_WAIT"),
        QUIET("qu", "iet", "Q", false, Handling.SET_ASIDE, "it would hide the array's id"),
        UID("ui", "d", "", true, Handling.REFUSED, "the array must be your own"),
        WRAP("wr", "ap", "", true, Handling.REFUSED, NO_ARRAY),
        TEST_ONLY("te", "st-only", "", false, Handling.REFUSED, NO_ARRAY),
        HELP("he", "lp", "h", false, Handling.REFUSED, NO_ARRAY),
        USAGE("usa", "ge", "", false, Handling.REFUSED, NO_ARRAY),
        VERSION("vers", "ion", "V", false, Handling.REFUSED, NO_ARRAY);

        final String stem;
        final String fullName;
        final String letter;
        final boolean takesValue;
        final Handling handling;
        final String why;

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        final List<String> variables;

        Special(
                String stem,
                String rest,
                String letter,
                boolean takesValue,
                Handling handling,
                String why,
                String... variables) {
            this.stem = stem;
            fullName = stem + rest;
            this.letter = letter;
            this.takesValue = takesValue;
            this.handling = handling;
            this.why = why;
            this.variables = List.of(variables);
        }

        static Optional<Special> named(String name) {
            return Stream.of(values())
                    .filter(option -> name.startsWith(option.stem) && option.fullName.startsWith(name))
                    .findFirst();
        }

        static Optional<Special> lettered(char letter) {
            return Stream.of(values())
                    .filter(option -> option.letter.indexOf(letter) >= 0)
                    .findFirst();
        }
    }

    /** A value, and how the user wrote it. */
    private record Given(String value, String source) {}

    private final List<String> words = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Map<Special, Given> read = new EnumMap<>(Special.class);
    private final Map<String, String> environment;
    private final String cluster;
    private final String throttle;

    SbatchOptions(List<String> given, Map<String, String> inherited) {
        environment = new TreeMap<>(inherited);
        // From the weakest source to the strongest, as sbatch ranks them.
        for (Special option : Special.values()) {
            option.variables.forEach(name -> takeVariable(option, name));
        }
        reviewOtherVariables();
        Deque<String> rest = new ArrayDeque<>(given);
        while (!rest.isEmpty()) {
            String word = rest.removeFirst();
            if (!word.matches("(?s)--?[^-].*")) {
                throw new InputException(
                        "--sbatch=" + word + " is not an option, and sbatch would take it for the script",
                        "join an option and its value, as in --sbatch=--partition=short");
            } else if (word.startsWith("--")) {
                longOption(word, rest);
            } else {
                shortOptions(word, rest);
            }
        }
        cluster = Optional.ofNullable(read.get(Special.CLUSTERS))
                .map(this::oneCluster)
                .orElse("");
        throttle = Optional.ofNullable(read.get(Special.ARRAY))
                .map(this::throttleOf)
                .orElse("");
    }

    /** The options that go to sbatch unchanged. */
    List<String> words() {
        return List.copyOf(words);
    }

    /** The clients' environment, without what is set aside or has become an option. */
    Map<String, String> environment() {
        return Map.copyOf(environment);
    }

    /** Empty for the local cluster. */
    String cluster() {
        return cluster;
    }

    /** Such as {@code %4}, or empty. */
    String throttle() {
        return throttle;
    }

    /** What the user should hear: which variables count, and what is set aside. */
    List<String> notes() {
        return List.copyOf(notes);
    }

    private void takeVariable(Special option, String name) {
        String value = environment.remove(name);
        // An empty value turns a flag on.
        if (value != null && !(value.isBlank() && option.takesValue)) {
            take(option, new Given(value.strip(), name + "=" + value));
        }
    }

    private void reviewOtherVariables() {
        List<String> passed = environment.entrySet().stream()
                .filter(variable -> variable.getKey().matches("SBATCH_.*|SLURM_HINT"))
                .map(variable -> variable.getKey() + "=" + variable.getValue())
                .toList();
        if (!passed.isEmpty()) {
            notes.add("sbatch takes " + String.join(", ", passed)
                    + " from the environment, unless --sbatch overrides it");
        }
        List<String> views = environment.keySet().stream()
                .filter(name -> name.matches("(SQUEUE|SCONTROL)_.*"))
                .toList();
        if (!views.isEmpty()) {
            views.forEach(environment::remove);
            setAside(String.join(", ", views), "defaults for squeue and scontrol could hide the array");
        }
    }

    private void longOption(String word, Deque<String> rest) {
        String[] parts = word.substring(2).split("=", 2);
        Optional<Special> special = Special.named(parts[0]);
        if (special.isPresent()) {
            takeOption(special.get(), word, parts.length == 2 ? Optional.of(parts[1]) : Optional.empty(), rest);
        } else {
            pass(word, parts.length == 1 && !LONG_FLAGS.contains(parts[0]), rest);
        }
    }

    /** Flags may be bundled, and the first letter that takes a value takes the rest of the word. */
    private void shortOptions(String word, Deque<String> rest) {
        char letter = word.charAt(1);
        String tail = word.substring(2);
        boolean isFlag = SHORT_FLAGS.indexOf(letter) >= 0;
        String own = isFlag ? "-" + letter : word;
        Special.lettered(letter)
                .ifPresentOrElse(
                        option -> takeOption(option, own, Optional.of(tail).filter(text -> !text.isEmpty()), rest),
                        // The value of -k is optional, and so never a word of its own.
                        () -> pass(own, !isFlag && tail.isEmpty() && letter != 'k', rest));
        if (isFlag && !tail.isEmpty()) {
            shortOptions("-" + tail, rest);
        }
    }

    private void pass(String word, boolean mayTakeNext, Deque<String> rest) {
        words.add(word);
        if (mayTakeNext && valueFollows(rest)) {
            words.add(rest.removeFirst());
        }
    }

    private static boolean valueFollows(Deque<String> rest) {
        return !rest.isEmpty() && !rest.getFirst().startsWith("-");
    }

    private void takeOption(Special option, String word, Optional<String> attached, Deque<String> rest) {
        String source = "--sbatch=" + word;
        if (attached.isPresent() || !option.takesValue) {
            take(option, new Given(attached.orElse("").strip(), source));
        } else if (valueFollows(rest)) {
            String value = rest.removeFirst();
            take(option, new Given(value.strip(), source + " --sbatch=" + value));
        } else {
            throw new InputException(source + " has no value", "write --sbatch=--" + option.fullName + "=VALUE");
        }
    }

    private void take(Special option, Given given) {
        switch (option.handling) {
            case REFUSED -> throw new InputException(given.source + " cannot be used: " + option.why, "leave it out");
            case SET_ASIDE -> setAside(given.source, option.why);
            case READ -> {
                Given weaker = read.put(option, given);
                if (weaker != null && !weaker.value.equals(given.value)) {
                    setAside(weaker.source, given.source + " overrides it");
                }
            }
        }
    }

    private void setAside(String what, String why) {
        notes.add("setting aside " + what + ": " + why);
    }

    private String oneCluster(Given given) {
        if (!given.value.matches(CLUSTER_NAME) || given.value.equalsIgnoreCase("all")) {
            throw new InputException(
                    given.source + " does not name one cluster",
                    "choose one whose nodes see the sweep's folder, with --sbatch=--clusters=NAME");
        }
        notes.add("using the cluster " + given.value + ", as " + given.source + " says");
        return given.value;
    }

    private String throttleOf(Given given) {
        Matcher array = ARRAY.matcher(given.value);
        if (given.value.isEmpty() || !array.matches()) {
            throw new InputException(
                    given.source + " is not an array or a throttle",
                    "write --sbatch=--array=%4 to run at most four tasks at a time");
        }
        if (!array.group(1).isEmpty()) {
            setAside("the indices of " + given.source, "the sweep numbers its tasks, and --tasks N limits how many");
        }
        int most = array.group(2) == null ? 0 : Integer.parseInt(array.group(2));
        return most == 0 ? "" : "%" + most;
    }
}
