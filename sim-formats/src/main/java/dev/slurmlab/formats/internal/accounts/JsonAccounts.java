package dev.slurmlab.formats.internal.accounts;

import static dev.slurmlab.formats.internal.rows.JsonInput.find;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonToken;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.internal.rows.JsonInput;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.Spelling;
import dev.slurmlab.formats.text.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Reads the associations and QOS that {@code sacctmgr --json} and the REST interface give. */
final class JsonAccounts {
    private static final int MAX_RECORD_CHARS = 1 << 20;

    /** Keys of sacctmgr, and where a record holds their values. */
    private static final List<String> ASSOCIATION_PATHS = List.of(
            "Fairshare=shares_raw",
            "Priority=priority",
            "QOS=qos",
            "DefaultQOS=default.qos",
            "GrpJobs=max.jobs.per.count",
            "GrpJobsAccrue=max.jobs.per.accruing",
            "GrpSubmitJobs=max.jobs.per.submitted",
            "MaxWall=max.jobs.per.wall_clock",
            "MaxJobs=max.jobs.active",
            "MaxJobsAccrue=max.jobs.accruing",
            "MaxSubmitJobs=max.jobs.total",
            "GrpTRES=max.tres.total",
            "GrpTRESMins=max.tres.group.minutes",
            "GrpTRESRunMins=max.tres.group.active",
            "MaxTRESRunMins=max.tres.minutes.total",
            "MaxTRESMins=max.tres.minutes.per.job",
            "MaxTRES=max.tres.per.job",
            "MaxTRESPerNode=max.tres.per.node",
            "GrpWall=max.per.account.wall_clock",
            "MinPrioThreshold=min.priority_threshold");

    private static final List<String> QOS_PATHS = List.of(
            "Priority=priority",
            "Flags=flags",
            "UsageFactor=usage_factor",
            "UsageThreshold=usage_threshold",
            "Preempt=preempt.list",
            "PreemptMode=preempt.mode",
            "GraceTime=limits.grace_time",
            "LimitFactor=limits.factor",
            "GrpJobsAccrue=limits.max.active_jobs.accruing",
            "GrpJobs=limits.max.active_jobs.count",
            "GrpSubmitJobs=limits.max.jobs.count",
            "MaxJobsPA=limits.max.jobs.active_jobs.per.account",
            "MaxJobsPU=limits.max.jobs.active_jobs.per.user",
            "MaxSubmitPA=limits.max.jobs.per.account",
            "MaxSubmitPU=limits.max.jobs.per.user",
            "GrpTRES=limits.max.tres.total",
            "GrpTRESMins=limits.max.tres.minutes.total",
            "GrpTRESRunMins=limits.max.tres.minutes.per.qos",
            "MaxTRESMins=limits.max.tres.minutes.per.job",
            "MaxTRESRunMinsPA=limits.max.tres.minutes.per.account",
            "MaxTRESRunMinsPU=limits.max.tres.minutes.per.user",
            "MaxTRESPA=limits.max.tres.per.account",
            "MaxTRES=limits.max.tres.per.job",
            "MaxTRESPerNode=limits.max.tres.per.node",
            "MaxTRESPU=limits.max.tres.per.user",
            "GrpWall=limits.max.wall_clock.per.qos",
            "MaxWall=limits.max.wall_clock.per.job",
            "MaxJobsAccruePA=limits.max.accruing.per.account",
            "MaxJobsAccruePU=limits.max.accruing.per.user",
            "MinPrioThreshold=limits.min.priority_threshold",
            "MinTRES=limits.min.tres.per.job");

    private JsonAccounts() {}

    static void read(TextFile file, String cluster, AccountBook book, Tally tally) {
        Set<String> clusters = new TreeSet<>();
        boolean found = each(
                file,
                (record, where) -> clusters.add(Spelling.fold(text(record, "cluster"))),
                (record, where) -> addQos(record, book));
        if (!found) {
            throw new InputException(
                    file.location(),
                    "the JSON has neither associations nor qos",
                    "export it with: sacctmgr --json show assoc");
        }
        String chosen = AccountFiles.choose(cluster, clusters, file.location());
        AssociationRows rows = new AssociationRows(book, tally);
        each(
                file,
                (record, where) -> {
                    if (text(record, "cluster").isEmpty()
                            || text(record, "cluster").equalsIgnoreCase(chosen)) {
                        addAssociation(record, rows, where);
                    }
                },
                (record, where) -> {});
        rows.finish();
    }

    private static void addQos(JsonElement record, AccountBook book) {
        List<Field> fields = fields(record, QOS_PATHS);
        String exempt = text(record, "preempt.exempt_time");
        if (!exempt.isEmpty()) {
            fields.add(Field.of("PreemptExemptTime", "0:" + exempt));
        }
        QosFields.put(book, AccountBook.foldedName(text(record, "name")), fields);
    }

    private static void addAssociation(JsonElement record, AssociationRows rows, Location where) {
        AccountBook.Key key =
                new AccountBook.Key(text(record, "account"), text(record, "user"), text(record, "partition"));
        List<Field> fields = fields(record, ASSOCIATION_PATHS);
        if (!key.user().isEmpty() && text(record, "is_default").equals("true")) {
            fields.add(Field.of("DefaultAccount", key.account()));
        }
        rows.add(key, text(record, "parent_account"), fields, where);
    }

    private static List<Field> fields(JsonElement record, List<String> paths) {
        return paths.stream()
                .map(path -> path.split("=", 2))
                .map(path -> Field.of(path[0], text(record, path[1])))
                .filter(field -> !field.value().isEmpty())
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static String text(JsonElement record, String path) {
        JsonElement value = find(record, path);
        if (value instanceof JsonArray list) {
            return list.asList().stream().map(JsonAccounts::scalar).collect(Collectors.joining(","));
        }
        return scalar(value);
    }

    /** A plain value, a number that may be unset, or a TRES amount, as sacctmgr would take it. */
    private static String scalar(JsonElement value) {
        if (!find(value, "type").isJsonNull()) {
            String name = plain(find(value, "name"));
            return plain(find(value, "type")) + (name.isEmpty() ? "" : "/" + name) + "=" + plain(find(value, "count"));
        }
        boolean set = plain(find(value, "set")).equals("true")
                && !plain(find(value, "infinite")).equals("true");
        return plain(set ? find(value, "number") : value);
    }

    private static String plain(JsonElement value) {
        return value.isJsonPrimitive() ? value.getAsString() : "";
    }

    /** Streams the records, and says whether either list was there. */
    private static boolean each(
            TextFile file, BiConsumer<JsonElement, Location> associations, BiConsumer<JsonElement, Location> qos) {
        JsonInput json =
                new JsonInput(file, used -> AccountBook.requireRoom(used, MAX_RECORD_CHARS, "characters in a record"));
        boolean found = false;
        try (json) {
            json.beginObject();
            while (json.hasNext()) {
                String name = Spelling.fold(json.nextName());
                if (!(name.equals("associations") || name.equals("qos")) || json.peek() != JsonToken.BEGIN_ARRAY) {
                    json.skipValue();
                    continue;
                }
                found = true;
                for (json.beginArray(); json.hasNext(); json.beginRecord()) {
                    eachRecord(json, name.equals("qos") ? qos : associations);
                }
                json.endArray();
            }
            return found;
        } catch (IOException | JsonParseException | IllegalStateException e) {
            throw new InputException(json.location(), "the JSON is malformed or cut short", "export it again");
        } catch (InputException e) {
            throw e.at(json.location());
        }
    }

    private static void eachRecord(JsonInput json, BiConsumer<JsonElement, Location> action) {
        Location where = json.location();
        try {
            action.accept(JsonParser.parseReader(json), where);
        } catch (InputException e) {
            throw e.at(where);
        }
    }
}
