package dev.slurmlab.cli;

import dev.slurmlab.store.internal.Database;
import java.time.DateTimeException;
import java.util.Arrays;

/** Loads on another thread, while the command line is parsed, the slowest things that a run is sure to need. */
final class HeadStart implements Runnable {
    private final boolean stores;

    private HeadStart(boolean stores) {
        this.stores = stores;
    }

    static void begin(String[] args) {
        if (args.length > 1 && args[0].equals("run")) {
            Thread thread = new Thread(new HeadStart(Arrays.asList(args).contains("--out")), "head start");
            thread.setDaemon(true);
            thread.start();
        }
    }

    @Override
    public void run() {
        try {
            Subcommand.zone();
            if (stores) {
                Database.prepareDriver();
            }
        } catch (DateTimeException e) {
            // The command meets the same fault, and reports it.
        }
    }
}
