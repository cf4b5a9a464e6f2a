package dev.slurmlab.formats.internal.accounts;

import dev.slurmlab.api.site.Association;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.Spelling;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Reads the tables of {@code sacctmgr show qos}, {@code show assoc}, {@code show user} and {@code sshare}. */
final class Listings {
    private static final Set<String> IDENTIFYING = Set.of(
            "",
            "cluster",
            "account",
            "user",
            "name",
            "partition",
            "parname",
            "parentname",
            "parent",
            "id",
            "parid",
            "parentid",
            "lft",
            "rgt",
            "lineage",
            "descr",
            "org",
            "deleted");

    private final AccountBook book;
    private final String cluster;
    private final Tally tally;

    Listings(AccountBook book, String cluster, Tally tally) {
        this.book = book;
        this.cluster = cluster;
        this.tally = tally;
    }

    void readQos(ShownTable table) {
        Set<String> settings = settingsOf(table, QosFields::knows);
        table.forEach(row -> {
            if (!isTotal(row, "name")) {
                QosFields.put(book, AccountBook.foldedName(row.get("name")), row.fields(settings::contains));
            }
        });
    }

    /** Slurm prints these names in lower case, so a capital marks a spreadsheet's sum. */
    private boolean isTotal(ShownTable.Row row, String column) {
        boolean total = row.get(column).matches("(?:Grand )?(?:Totals?|TOTALS?|Sum)");
        if (total) {
            tally.guess(row.location(), "the row is a total", "it is left out");
        }
        return total;
    }

    void readUsers(ShownTable table) {
        table.forEach(row -> row.fields(Set.of("defacct", "defaultaccount", "admin", "adminlevel")::contains)
                .forEach(field -> AssociationFields.putOnUser(book, AccountBook.name(row.get("user")), field)));
    }

    void readAssociations(ShownTable table) {
        Set<String> settings = settingsOf(table, AssociationFields::knows);
        Predicate<ShownTable.Row> ours = table.ofCluster(cluster);
        AssociationRows rows = new AssociationRows(book, tally);
        Indentation tree = new Indentation();
        table.forEach(row -> {
            if (ours.test(row) && !row.get("account").isEmpty() && !isTotal(row, "account")) {
                String indented = tree.parentOf(row);
                String named = row.get("parname", "parentname", "parent");
                Association added = rows.add(
                        key(row), named.isEmpty() ? indented : named, row.fields(settings::contains), row.location());
                if (row.get("deleted").equalsIgnoreCase("yes")) {
                    book.markDeleted(added);
                }
            }
        });
        rows.finish();
        if (!table.has("parname", "parentname", "parent") && !tree.nested) {
            tally.guess(table.header(), "the table has no ParentName column", "its accounts are put under root");
        }
    }

    /** Takes RawUsage as the usage at the start, and adds the associations that no other file gave. */
    void readShares(ShownTable table) {
        boolean described = book.hasUserAssociations();
        Predicate<ShownTable.Row> ours = table.ofCluster(cluster);
        AssociationRows rows = new AssociationRows(book, tally);
        Indentation tree = new Indentation();
        Map<AccountBook.Key, Double> usage = new LinkedHashMap<>();
        Set<AccountBook.Key> listed = new HashSet<>();
        table.forEach(row -> {
            if (!ours.test(row) || isTotal(row, "account")) {
                return;
            }
            if (row.get("user").isEmpty() && usage.containsKey(key(row))) {
                // An account stands once in a listing, so a later listing has begun.
                listed.clear();
            }
            String parent = tree.parentOf(row);
            AccountBook.Key key = table.has("partition") ? key(row) : nextInAnyPartition(key(row), listed);
            if (book.find(key).isEmpty()) {
                if (described) {
                    tally.guess(row.location(), "no other account file has this association", "it is added");
                }
                rows.add(key, parent, row.fields("rawshares"::equals), row.location());
            }
            if (listed.add(key) || table.has("partition")) {
                usage.put(key, rawUsage(row));
            } else {
                tally.guess(
                        row.location(),
                        "the user stands once for each partition, and no file says which ('sshare -m' does)",
                        "the usage is added up in one association");
                usage.merge(key, rawUsage(row), Double::sum);
            }
        });
        rows.finish();
        enterUsage(usage);
    }

    /** Without its Partition column, sshare lists a user once for each partition and does not say which. */
    private AccountBook.Key nextInAnyPartition(AccountBook.Key key, Set<AccountBook.Key> taken) {
        List<AccountBook.Key> own = book.associationsOf(key.user()).stream()
                .map(AccountBook.Key::of)
                .filter(candidate -> candidate.account().equals(key.account()))
                .toList();
        return own.stream()
                .filter(candidate -> !taken.contains(candidate))
                .findFirst()
                .orElse(own.isEmpty() ? key : own.get(own.size() - 1));
    }

    private static double rawUsage(ShownTable.Row row) {
        Field usage = Field.of("RawUsage", row.get("rawusage"));
        if (usage.value().matches("\\d{1,3}\\.\\d{3}")) {
            throw usage.invalid(
                    "has a point, though sshare prints whole numbers", "save it without thousands separators");
        }
        return usage.value().isEmpty() ? 0 : usage.factor();
    }

    /** sshare shows an account's usage with its children's; an association holds only its own part. */
    private void enterUsage(Map<AccountBook.Key, Double> shown) {
        Map<AccountBook.Key, Double> own = new LinkedHashMap<>(shown);
        shown.forEach((key, usage) -> own.computeIfPresent(
                AccountBook.Key.ofAccount(book.find(key).orElseThrow().parent()), (parent, rest) -> rest - usage));
        own.forEach((key, usage) -> book.put(book.find(key).orElseThrow().toBuilder()
                .initialUsage(Math.max(0, usage))
                .build()));
    }

    private static AccountBook.Key key(ShownTable.Row row) {
        String user = row.get("user");
        return new AccountBook.Key(Spelling.fold(row.get("account")), user, user.isEmpty() ? "" : row.get("partition"));
    }

    static boolean isMostlyKnown(ShownTable table, Predicate<String> known) {
        return 2
                        * table.columns().stream()
                                .filter(known.or(IDENTIFYING::contains))
                                .count()
                > table.columns().size();
    }

    private Set<String> settingsOf(ShownTable table, Predicate<String> known) {
        Set<String> settings = new HashSet<>();
        for (String column : table.columns()) {
            if (!IDENTIFYING.contains(column) && known.test(column)) {
                settings.add(column);
            } else if (!IDENTIFYING.contains(column)) {
                tally.guess(table.header(), "the column " + Excerpts.brief(column) + " is unknown", "it is ignored");
            }
        }
        return settings;
    }

    /** Follows the tree that the indentation of the Account column draws. */
    private static final class Indentation {
        private final NavigableMap<Integer, String> accountByIndent = new TreeMap<>();
        private boolean nested;

        String parentOf(ShownTable.Row row) {
            String cell = row.cells().getOrDefault("account", "");
            // Right-aligned columns draw no tree.
            if (!row.get("user").isEmpty() || (accountByIndent.isEmpty() && cell.startsWith(" "))) {
                return "";
            }
            int indent = cell.length() - cell.stripLeading().length();
            accountByIndent.tailMap(indent, true).clear();
            Map.Entry<Integer, String> above = accountByIndent.lastEntry();
            accountByIndent.put(indent, cell.strip());
            nested |= above != null;
            return above == null ? "" : above.getValue();
        }
    }
}
