package dev.slurmlab.inspect.snapshot;

import dev.slurmlab.store.output.Output;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;

/** Text files whose failures to write are never swallowed, as a PrintWriter's usually are. */
final class OutputFolder implements AutoCloseable {
    private final Path folder;
    private final Deque<PrintWriter> open = new ArrayDeque<>();

    OutputFolder(Path folder) {
        this.folder = folder;
    }

    PrintWriter create(String name) {
        try {
            PrintWriter out =
                    new PrintWriter(new Unchecked(Path.of(name), Files.newBufferedWriter(folder.resolve(name))));
            open.add(out);
            return out;
        } catch (IOException e) {
            throw Output.failure(Path.of(name), e);
        }
    }

    @Override
    public void close() {
        while (!open.isEmpty()) {
            open.remove().close();
        }
    }

    /** Throws what a PrintWriter does not catch. */
    private static final class Unchecked extends Writer {
        private final Path name;
        private final Writer file;

        Unchecked(Path name, Writer file) {
            this.name = name;
            this.file = file;
        }

        @Override
        public void write(char[] text, int offset, int length) {
            attempt(() -> file.write(text, offset, length));
        }

        @Override
        public void flush() {
            attempt(file);
        }

        @Override
        public void close() {
            attempt(file::close);
        }

        private void attempt(java.io.Flushable action) {
            try {
                action.flush();
            } catch (IOException e) {
                throw Output.failure(name, e);
            }
        }
    }
}
