package dev.slurmlab.cli;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Standard output whose failure stops the command: a PrintWriter would swallow an IOException and go on. */
final class ResultStream extends OutputStream {
    private final FileOutputStream target;
    private boolean failed;

    /** The results could not be written. */
    static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;

        /** Whether the reader of a pipe left, as {@code head} does, which is nobody's mistake. */
        final boolean readerLeft;

        Failure(IOException cause, boolean readerLeft) {
            super("standard output cannot be written: " + cause.getMessage(), cause);
            this.readerLeft = readerLeft;
        }
    }

    ResultStream(FileOutputStream target) {
        this.target = target;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (failed) {
            return;
        }
        try {
            target.write(bytes, offset, length);
        } catch (IOException e) {
            failed = true;
            throw new Failure(e, isPipe());
        }
    }

    // The exception's message is in the user's language, but only files and devices have a position.
    private boolean isPipe() {
        try {
            return target.getChannel().position() < 0;
        } catch (IOException e) {
            return true;
        }
    }
}
