package dev.slurmlab.formats.internal.accounts;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.User;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** An accounting database that is being filled or edited. */
public final class AccountBook {
    static final String ROOT = Association.ROOT;

    private static final int MAX_ENTRIES = 200_000;
    private static final int MAX_QOS = 10_000;
    private static final int MAX_DEPTH = 100;
    private static final Pattern NAME = Pattern.compile("[^,\\p{Cntrl}\\s+-][^,\\p{Cntrl}]{0,254}(?<!\\s)");

    private final Map<Key, Association> associations = new LinkedHashMap<>();
    private final Map<String, Set<Key>> keysByUser = new HashMap<>();
    private final Map<String, Qos> qos = new LinkedHashMap<>();
    private final Map<String, User> users = new LinkedHashMap<>();
    private final Set<String> mentionedQos = new LinkedHashSet<>();
    private final Set<Key> deleted = new LinkedHashSet<>();
    private boolean opened;
    private boolean rootUserImplied;
    private boolean rootUserSettled;

    /** What tells associations apart; an account's has an empty user and partition. */
    record Key(String account, String user, String partition) {
        static Key of(Association association) {
            return new Key(association.account(), association.user(), association.partition());
        }

        static Key ofAccount(String account) {
            return new Key(account, "", "");
        }
    }

    public static AccountBook of(Accounts accounts) {
        AccountBook book = new AccountBook();
        book.opened = !accounts.qos().isEmpty() || !accounts.associations().isEmpty();
        accounts.users().forEach(book::put);
        accounts.qos().forEach(book::put);
        accounts.associations().forEach(book::put);
        return book;
    }

    /** A new database has the QOS normal. Until something is put in it, there is no database at all. */
    private void open() {
        if (!opened) {
            opened = true;
            qos.put(Qos.NORMAL, Qos.builder(Qos.NORMAL).build());
        }
    }

    /** The name of an account or QOS, which Slurm keeps in lower case. */
    public static String foldedName(String written) {
        return name(Spelling.fold(written));
    }

    static String name(String written) {
        if (!NAME.matcher(written).matches() || written.isBlank() || !written.equals(written.strip())) {
            throw new InputException(
                    "'" + Excerpts.brief(written) + "' cannot be a name",
                    "write 1 to 255 characters, without commas, and not starting with + or -");
        }
        return written;
    }

    Association root() {
        open();
        return associations.computeIfAbsent(
                Key.ofAccount(ROOT),
                key -> Association.ofAccount(ROOT, "")
                        .qos(qos.containsKey(Qos.NORMAL) ? List.of(Qos.NORMAL) : List.of())
                        .build());
    }

    Optional<Association> find(Key key) {
        return key.equals(Key.ofAccount(ROOT)) ? Optional.of(root()) : Optional.ofNullable(associations.get(key));
    }

    /** The association as it stands, or else the fresh one, which is not yet put. */
    Association orFresh(Association fresh) {
        return find(Key.of(fresh)).orElse(fresh);
    }

    Optional<Association> account(String name) {
        return find(Key.ofAccount(name));
    }

    Association requireAccount(String name) {
        return account(name)
                .orElseThrow(() -> new InputException(
                        "there is no account " + name,
                        Spelling.advice(name, accountNames()) + "; an account must be added before it is used"));
    }

    List<String> accountNames() {
        return associations().stream()
                .filter(association -> !association.isUser())
                .map(Association::account)
                .toList();
    }

    List<Association> associations() {
        return List.copyOf(associations.values());
    }

    List<Association> associationsOf(String user) {
        return keysByUser.getOrDefault(user, Set.of()).stream()
                .map(key -> requireNonNull(associations.get(key)))
                .toList();
    }

    /** Whether anyone but root has an association. */
    boolean hasUserAssociations() {
        return keysByUser.size() > (keysByUser.containsKey(ROOT) ? 1 : 0);
    }

    void put(Association association) {
        Key key = Key.of(association);
        if (!association.parent().isEmpty()) {
            root();
            requireNoLoop(association);
        }
        associations.put(key, association);
        requireRoom(associations.size(), MAX_ENTRIES, "associations");
        if (association.isUser()) {
            keysByUser
                    .computeIfAbsent(association.user(), user -> new LinkedHashSet<>(2))
                    .add(key);
            users.computeIfAbsent(association.user(), user -> User.builder(user).build());
            rootUserSettled |= association.user().equals(ROOT);
        }
    }

    private void requireNoLoop(Association association) {
        String above = association.parent();
        for (int depth = 1; !above.isEmpty(); depth++) {
            if (!association.isUser() && above.equals(association.account())) {
                throw new InputException("account " + above + " would be its own ancestor", "choose another parent");
            }
            requireRoom(depth, MAX_DEPTH, "levels of accounts");
            above = requireAccount(above).parent();
        }
    }

    /** Removes associations, and all under them. */
    void remove(List<Association> doomed) {
        Set<Key> keys = doomed.stream().map(Key::of).collect(Collectors.toCollection(LinkedHashSet::new));
        if (keys.contains(Key.ofAccount(ROOT))) {
            throw new InputException("the root account cannot be removed", "name another account");
        }
        if (doomed.stream().anyMatch(association -> !association.isUser())) {
            for (Association association : ordered()) {
                if (keys.contains(Key.ofAccount(association.parent()))) {
                    keys.add(Key.of(association));
                }
            }
        }
        for (Key key : keys) {
            associations.remove(key);
            keysByUser.computeIfPresent(key.user(), (user, own) -> own.remove(key) && own.isEmpty() ? null : own);
        }
    }

    void markDeleted(Association association) {
        deleted.add(Key.of(association));
    }

    /** Removes the associations that a listing showed as deleted, and returns them. */
    public List<Association> takeDeleted() {
        deleted.remove(Key.ofAccount(ROOT));
        // An account is not gone while anything under it is left.
        for (Association live : associations()) {
            for (String above = deleted.contains(Key.of(live)) ? "" : live.parent();
                    deleted.remove(Key.ofAccount(above)); ) {
                above = requireAccount(above).parent();
            }
        }
        List<Association> gone =
                deleted.stream().flatMap(key -> find(key).stream()).toList();
        remove(gone);
        deleted.clear();
        return gone;
    }

    /** Slurm gives the user root an association of its own, which counts in fair-share. Exports list it; scripts do not. */
    void implyRootUser() {
        rootUserImplied = true;
    }

    /** Makes the implied association of the user root real, so that it can be changed or removed. */
    void settleRootUser() {
        if (rootUserImplied && !rootUserSettled) {
            put(Association.ofUser(ROOT, ROOT).build());
            put(user(ROOT).toBuilder().operator(true).build());
        }
    }

    Optional<Qos> qos(String name) {
        open();
        return Optional.ofNullable(qos.get(name));
    }

    List<String> qosNames() {
        open();
        return List.copyOf(qos.keySet());
    }

    void put(Qos changed) {
        open();
        qos.put(changed.name(), changed);
        requireRoom(qos.size(), MAX_QOS, "QOS");
    }

    void removeQos(String name) {
        open();
        qos.remove(name);
        qos.replaceAll((key, other) ->
                other.toBuilder().preempt(without(other.preempt(), name)).build());
        associations.replaceAll((key, association) -> association.toBuilder()
                .qos(without(association.qos(), name))
                .defaultQos(association.defaultQos().equals(name) ? "" : association.defaultQos())
                .build());
    }

    private static List<String> without(List<String> list, String name) {
        return list.stream().filter(item -> !unsigned(item).equals(name)).toList();
    }

    static String unsigned(String item) {
        return item.startsWith("+") || item.startsWith("-") ? item.substring(1) : item;
    }

    /** Notes a QOS that something names, so that it is created if no file defines it. */
    public void mentionQos(String name) {
        mentionedQos.add(foldedName(name));
        requireRoom(mentionedQos.size(), MAX_QOS, "QOS");
    }

    boolean isMentioned(String name) {
        return mentionedQos.contains(name);
    }

    User user(String name) {
        return users.getOrDefault(name, User.builder(name).build());
    }

    List<String> userNames() {
        return users.keySet().stream().filter(keysByUser::containsKey).toList();
    }

    void put(User user) {
        users.put(user.name(), user);
        requireRoom(users.size(), MAX_ENTRIES, "users");
    }

    static void requireRoom(long count, long limit, String what) {
        if (count > limit) {
            throw new InputException(
                    String.format(Locale.ROOT, "past the limit of %,d %s", limit, what),
                    "export one cluster only; docs/configuration.md lists the limits");
        }
    }

    /** Ends the reading of files, so that edits meet the same database as they would in a stored site. */
    public void endOfFiles() {
        if (hasUserAssociations()) {
            settleRootUser();
        }
        rootUserImplied = false;
    }

    public Accounts toAccounts(Warnings warnings) {
        createMentionedQos(warnings);
        List<User> people = users.values().stream()
                .filter(user -> keysByUser.containsKey(user.name())
                        || user.uid() >= 0
                        || !user.group().isEmpty())
                .map(this::withinAssociations)
                .toList();
        return new Accounts(ordered(), List.copyOf(qos.values()), people);
    }

    private User withinAssociations(User user) {
        Set<Key> keys = keysByUser.getOrDefault(user.name(), Set.of());
        boolean valid = keys.stream().anyMatch(key -> key.account().equals(user.defaultAccount()));
        String first = keys.stream().findFirst().map(Key::account).orElse("");
        return user.toBuilder()
                .defaultAccount(valid ? user.defaultAccount() : first)
                .operator(user.operator() && !keys.isEmpty())
                .build();
    }

    private void createMentionedQos(Warnings warnings) {
        Set<String> named = new LinkedHashSet<>(mentionedQos);
        for (Association association : associations.values()) {
            association.qos().forEach(item -> named.add(unsigned(item)));
            named.add(association.defaultQos());
        }
        qos.values().forEach(defined -> named.addAll(defined.preempt()));
        List<String> missing = named.stream()
                .filter(name -> !name.isEmpty() && qos(name).isEmpty())
                .toList();
        missing.forEach(name -> put(Qos.builder(name).build()));
        if (!missing.isEmpty()) {
            warnings.warn(
                    Location.NONE,
                    "no account file defines the QOS " + String.join(", ", missing)
                            + "; each is created without priority or limits. Give the output of 'sacctmgr -P show qos' with --accounts");
        }
    }

    /** In the order of creation, except that a parent always precedes its children. */
    private List<Association> ordered() {
        Map<Key, Association> ordered = new LinkedHashMap<>();
        for (Association association : associations.values()) {
            Deque<Association> chain = new ArrayDeque<>();
            for (Association link = association; link != null && !ordered.containsKey(Key.of(link)); ) {
                chain.push(link);
                link = associations.get(Key.ofAccount(link.parent()));
            }
            chain.forEach(link -> ordered.put(Key.of(link), link));
        }
        return List.copyOf(ordered.values());
    }
}
