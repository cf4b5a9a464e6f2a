package dev.slurmlab.store.internal.sql;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Byte streams of any length, kept in the table {@code inputs} as parts that are each a gzip member. */
public final class StoredInputs {
    private static final int PART_SIZE = 1 << 20;

    private StoredInputs() {}

    /** Stores a part whenever it has one, and the last, which may be empty, when it is closed. */
    public static final class Sink extends OutputStream {
        private final Sql sql;
        private final String name;
        private final PreparedStatement insert;
        private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
        private int parts;
        private boolean closed;

        public Sink(Sql sql, String name) {
            this.sql = sql;
            this.name = name;
            this.insert = sql.prepare("INSERT INTO inputs VALUES (?, ?, ?)");
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (closed) {
                throw new IOException("the stored input " + name + " is closed");
            }
            for (int done = 0; done < length; ) {
                int taken = Math.min(length - done, PART_SIZE - pending.size());
                pending.write(bytes, offset + done, taken);
                done += taken;
                if (pending.size() == PART_SIZE) {
                    store();
                }
            }
        }

        @Override
        public void close() throws IOException {
            if (!closed) {
                closed = true;
                store();
            }
        }

        private void store() throws IOException {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream gzip = new FastGzip(packed)) {
                pending.writeTo(gzip);
            }
            pending.reset();
            sql.update(insert, new Object[] {name, parts++, packed.toByteArray()}, 3);
        }
    }

    /** Holds one part at a time. */
    public static final class Source extends InputStream {
        private final Sql sql;
        private final String name;
        private InputStream part = InputStream.nullInputStream();
        private int next;

        public Source(Sql sql, String name) {
            this.sql = sql;
            this.name = name;
        }

        @Override
        public int read() throws IOException {
            return fill() ? part.read() : -1;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (length == 0) {
                return 0;
            }
            return fill() ? part.read(bytes, offset, length) : -1;
        }

        private boolean fill() throws IOException {
            while (part.available() == 0) {
                String query = "SELECT gzip FROM inputs WHERE name = ? AND part = ?";
                List<InputStream> found = sql.list(query, row -> unpack(row.getBytes(1)), name, next);
                if (found.isEmpty()) {
                    return false;
                }
                part = found.get(0);
                next++;
            }
            return true;
        }

        private InputStream unpack(byte[] packed) throws SQLException {
            try (InputStream gzip = new GZIPInputStream(new ByteArrayInputStream(packed), 1 << 16)) {
                return new ByteArrayInputStream(gzip.readAllBytes());
            } catch (IOException e) {
                throw new SQLException("the stored input " + name + " cannot be unpacked", e);
            }
        }
    }

    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream out) throws IOException {
            super(out, 1 << 16);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
