package dev.slurmlab.inspect.client;

import dev.slurmlab.api.Times;
import dev.slurmlab.inspect.printing.TimeFormat;
import java.io.PrintWriter;
import java.time.ZoneId;

/** Where a command prints, and how it spells times there. */
public record Screen(PrintWriter out, ZoneId zone, TimeFormat times) {

    String time(long time) {
        return times.format(time);
    }

    String time(long time, String unknown) {
        return time < 0 || time >= Times.NEVER ? unknown : time(time);
    }

    void line(String text) {
        out.print(text + "\n");
    }

    void banner(long time) {
        line(ValueText.banner(time, zone));
    }
}
