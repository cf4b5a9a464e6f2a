package dev.slurmlab.inspect.client;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.inspect.moment.Moment;
import dev.slurmlab.inspect.printing.Commas;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reservations as scontrol and {@code sinfo -T} print them. */
final class ReservationText {
    private ReservationText() {}

    static Paragraph describe(Reservation reservation, Moment moment, Screen screen) {
        Settings options = reservation.options();
        boolean newer = moment.hasNewerLayouts();
        Cluster cluster = moment.cluster();
        List<Node> nodes = (reservation.nodeList().isEmpty()
                        ? List.<String>of()
                        : HostList.expand(reservation.nodeList()))
                .stream().map(name -> cluster.node(cluster.indexOf(name))).toList();
        Paragraph text = new Paragraph()
                .put("ReservationName", reservation.name())
                .put("StartTime", screen.time(reservation.span().start()))
                .put("EndTime", screen.time(reservation.span().end()))
                .put("Duration", duration(reservation));
        text.line("Nodes", ValueText.orNull(reservation.nodeList()))
                .put("NodeCnt", nodes.size())
                .put("CoreCnt", nodes.stream().mapToLong(Node::cores).sum())
                .put("Features", ValueText.NULL)
                .put("PartitionName", options.text("PartitionName", ValueText.NULL))
                .put("Flags", flags(options));
        text.line("TRES", "cpu=" + nodes.stream().mapToLong(Node::cpus).sum());
        text.lineIf(newer, "AllowedPartitions", ValueText.NULL)
                .putIf(newer, "QOS", options.text("QOS", ValueText.NULL));
        text.line("Users", options.text("Users", ValueText.NULL));
        Stream.of("Groups", "Accounts", "Licenses").forEach(key -> text.put(key, options.text(key, ValueText.NULL)));
        text.put("State", state(reservation, moment))
                .put("BurstBuffer", ValueText.NULL)
                .putIf(!newer, "Watts", "n/a");
        return text.line("MaxStartDelay", ValueText.NULL);
    }

    static void printTable(Moment moment, boolean header, Screen screen) {
        List<FormatField<Reservation>> fields = List.of(
                FormatField.of('n', "", "RESV_NAME", Reservation::name),
                FormatField.of('t', "", "STATE", reservation -> state(reservation, moment)),
                FormatField.of(
                        's', "", "START_TIME", one -> screen.time(one.span().start())),
                FormatField.of(
                        'e', "", "END_TIME", one -> screen.time(one.span().end())),
                FormatField.of('d', "", "DURATION", ReservationText::duration),
                FormatField.of('N', "", "NODELIST", Reservation::nodeList));
        List<Reservation> rows = moment.reservations();
        if (rows.isEmpty()) {
            screen.line("No reservations in the system");
            return;
        }
        Format.ofLetters("%#9n  %.8t  %.19s  %.19e  %.11d  %N", new FieldSet<>("sinfo", fields))
                .print(rows, header, screen.out());
    }

    /** Slurm marks a reservation whose nodes were named. */
    private static String flags(Settings options) {
        String nodes = options.text("Nodes", "");
        String mark = nodes.isEmpty() ? "" : nodes.equalsIgnoreCase("ALL") ? ",SPEC_NODES,ALL_NODES" : ",SPEC_NODES";
        return Commas.items(options.text("Flags", "").toUpperCase(Locale.ROOT) + mark).stream()
                .distinct()
                .collect(Collectors.joining(","));
    }

    private static String duration(Reservation reservation) {
        TimeSpan span = reservation.span();
        return Durations.format(span.end() >= Times.NEVER ? Durations.UNLIMITED : span.length());
    }

    private static String state(Reservation reservation, Moment moment) {
        return reservation.span().start() <= moment.now() ? "ACTIVE" : "INACTIVE";
    }
}
