package dev.slurmlab.formats.internal.accounts;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One command of sacctmgr.
 *
 * @param conditions the names that each kind of condition lists; bare words are names
 */
record ScriptCommand(Verb verb, Entity entity, Map<Condition, List<String>> conditions, List<Field> fields) {
    enum Verb {
        ADD,
        MODIFY,
        REMOVE,
        SHOW
    }

    enum Entity {
        ACCOUNT,
        USER,
        QOS,
        CLUSTER,
        RESOURCE,
        NO_EFFECT
    }

    enum Condition {
        NAME,
        ACCOUNT,
        CLUSTER,
        PARTITION,
        PARENT,
        USER
    }

    private static final Keywords<Verb> VERBS = new Keywords<Verb>()
            .add(Verb.ADD, "ADD CREate")
            .add(Verb.MODIFY, "Modify Update")
            .add(Verb.REMOVE, "DELete REMove")
            .add(Verb.SHOW, "SHOw LISt DUMP EXIT QUIT");

    private static final Keywords<Entity> ENTITIES = new Keywords<Entity>()
            .add(Entity.ACCOUNT, "Accounts ACCT")
            .add(Entity.USER, "Users")
            .add(Entity.QOS, "Qos")
            .add(Entity.CLUSTER, "CLusters")
            .add(Entity.RESOURCE, "Resources")
            .add(Entity.NO_EFFECT, "COordinators Federation Wckeys");

    private static final Keywords<Condition> CONDITIONS = new Keywords<Condition>()
            .add(Condition.NAME, "Names")
            .add(Condition.ACCOUNT, "ACcounts ACCT")
            .add(Condition.CLUSTER, "CLusters")
            .add(Condition.PARTITION, "PARtitions")
            .add(Condition.PARENT, "PAREnts")
            .add(Condition.USER, "USERs");

    /** Whether a line could begin a script. */
    static boolean isCommand(String line) {
        List<String> words =
                withoutProgram(Splitter.onPattern("\\s+").omitEmptyStrings().splitToList(line));
        return words.size() > 1 && VERBS.find(words.get(0)).isPresent();
    }

    /** Reads a line; one that is blank or only shows something gives nothing. */
    static Optional<ScriptCommand> parse(String line) {
        List<String> words = withoutProgram(ScriptWords.split(line, Character::isWhitespace));
        if (words.isEmpty()) {
            return Optional.empty();
        }
        Verb verb = VERBS.require(words.get(0), "a command of sacctmgr");
        if (verb == Verb.SHOW) {
            return Optional.empty();
        }
        Entity entity = ENTITIES.require(words.size() > 1 ? words.get(1) : "", "something that sacctmgr keeps");
        ScriptCommand command = new ScriptCommand(verb, entity, new EnumMap<>(Condition.class), new ArrayList<>());
        if (entity != Entity.RESOURCE && entity != Entity.NO_EFFECT) {
            command.read(words.subList(2, words.size()));
        }
        return Optional.of(command);
    }

    private static List<String> withoutProgram(List<String> words) {
        return words.stream()
                .filter(word -> !(word.startsWith("-") && word.matches("-[a-zA-Z]+|--[a-z]+")))
                .dropWhile(word -> word.equals("sudo") || word.equals("sacctmgr") || word.endsWith("/sacctmgr"))
                .toList();
    }

    private void read(List<String> words) {
        boolean setting = false;
        for (String word : words) {
            int equals = word.indexOf('=');
            if (verb != Verb.ADD && (word.equalsIgnoreCase("set") || word.equalsIgnoreCase("where"))) {
                setting = word.equalsIgnoreCase("set");
            } else if (equals < 0) {
                addCondition(Condition.NAME, Field.of("Name", word));
            } else {
                read(Field.of(word.substring(0, equals), word.substring(equals + 1)), setting);
            }
        }
    }

    private void read(Field field, boolean setting) {
        Optional<Condition> condition = CONDITIONS.find(field.key());
        boolean parent = condition.equals(Optional.of(Condition.PARENT));
        if (condition.isPresent() && !(parent && (setting || verb == Verb.ADD))) {
            addCondition(condition.get(), field);
        } else if (setting || verb == Verb.ADD) {
            fields.add(field);
        } else {
            throw field.invalid(
                    "is not a condition that can be read",
                    "choose by Name, Account, Cluster, Partition, Parent or User; put changes after 'set'");
        }
    }

    private void addCondition(Condition condition, Field field) {
        boolean ownKind = (entity == Entity.ACCOUNT && condition == Condition.ACCOUNT)
                || (entity == Entity.USER && condition == Condition.USER)
                || (entity == Entity.CLUSTER && condition == Condition.CLUSTER);
        List<String> items = field.items().isEmpty() && condition == Condition.PARTITION ? List.of("") : field.items();
        conditions
                .computeIfAbsent(ownKind ? Condition.NAME : condition, key -> new ArrayList<>())
                .addAll(items);
    }

    List<String> listed(Condition condition) {
        return conditions.getOrDefault(condition, List.of());
    }

    /** Whether a value meets a condition, as it does any that is not given. */
    boolean admits(Condition condition, String value) {
        return listed(condition).isEmpty() || listed(condition).stream().anyMatch(value::equalsIgnoreCase);
    }
}
