package dev.slurmlab.inspect.snapshot;

import dev.slurmlab.api.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** How the snapshot files spell a moment. */
final class Stamps {
    private static final DateTimeFormatter CTIME = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss uuuu", Locale.US);

    private Stamps() {}

    /** {@code Sun Jan 15 00:03:01 2017}, with a day below 10 padded by a space. */
    static String ctime(long time, ZoneId zone) {
        return CTIME.format(Instant.ofEpochSecond(time).atZone(zone));
    }

    /** {@code 2017-01-15 00:03:01}, which R and pandas read unaided. */
    static String tabular(long time, ZoneId zone) {
        return Times.format(time, zone).replace('T', ' ');
    }
}
