package dev.slurmlab.analysis.internal.study;

import com.google.common.io.ByteSource;
import com.google.common.primitives.ImmutableLongArray;
import dev.slurmlab.analysis.metrics.Amount;
import dev.slurmlab.analysis.metrics.Asked;
import dev.slurmlab.analysis.metrics.JobOutcome;
import dev.slurmlab.analysis.metrics.Sums;
import dev.slurmlab.api.TimeSpan;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * What became of each job of a run, in some 30 bytes a job. From it any metric of any group can be worked out later,
 * and two runs compared over the same jobs.
 *
 * <p>It is gzipped. The names of the amounts come first, so that later releases can add more; then a row for each job,
 * and a 0. Numbers take 7 bits a byte. A text is written once, and then by its number among the recent ones.
 */
final class JobFile {
    private static final int BUFFER = 1 << 14;
    private static final int MOST_TEXTS = 1 << 16;

    /** Stands last among the names of the amounts if each row ends with the columns of plugins. */
    private static final String COLUMNS = "COLUMNS";

    private static final List<Amount> AMOUNTS = List.of(Amount.values());
    private static final List<Fate.Kind> KINDS = List.of(Fate.Kind.values());

    /** @param keys name the job in every variant; several for the tasks of an array that never started */
    record Row(ImmutableLongArray keys, Fate fate, long timeLimit, JobOutcome job) {}

    private JobFile() {}

    static final class Writer implements Closeable {
        private final OutputStream out;
        private final byte[] buffer = new byte[BUFFER];
        private int filled;
        private final Map<String, Integer> texts = new HashMap<>();

        Writer(OutputStream file) throws IOException {
            out = new GZIPOutputStream(file, BUFFER) {
                {
                    def.setLevel(Deflater.BEST_SPEED);
                }
            };
            number(AMOUNTS.size() + 1L);
            for (Amount amount : AMOUNTS) {
                text(amount.name());
            }
            text(COLUMNS);
        }

        void write(Row row) {
            try {
                number(row.keys.length());
                for (int i = 0; i < row.keys.length(); i++) {
                    number(row.keys.get(i));
                }
                JobOutcome job = row.job;
                Asked asked = job.asked();
                for (String text : new String[] {
                    row.fate.cause(),
                    job.ranIn(),
                    asked.user(),
                    asked.account(),
                    asked.partition(),
                    asked.qos(),
                    asked.name(),
                    asked.constraint(),
                    asked.gpuTypes(),
                    asked.week()
                }) {
                    text(text);
                }
                long submit = job.span().start();
                for (long number : new long[] {
                    KINDS.indexOf(row.fate.kind()),
                    row.timeLimit,
                    asked.namesQos() ? 1 : 0,
                    asked.cpus(),
                    asked.nodes(),
                    asked.gpus(),
                    asked.memory(),
                    asked.time(),
                    job.waited(),
                    job.runTime(),
                    submit,
                    job.span().length(),
                    job.amounts().windowEnd() - submit
                }) {
                    number(number);
                }
                for (Amount amount : AMOUNTS) {
                    number((long) job.amounts().get(amount));
                }
                number(job.columns().size());
                for (Map.Entry<String, Double> column : job.columns().entrySet()) {
                    text(column.getKey());
                    number(Double.doubleToLongBits(column.getValue()));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void text(String text) throws IOException {
            Integer known = texts.get(text);
            number(known == null ? 0 : known);
            if (known == null) {
                byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
                number(bytes.length);
                for (byte part : bytes) {
                    put(part);
                }
                if (texts.size() == MOST_TEXTS) {
                    texts.clear();
                }
                texts.put(text, texts.size() + 1);
            }
        }

        private void number(long number) throws IOException {
            // The sign goes into the lowest bit, so that small negative numbers are short too.
            long rest = (number << 1) ^ (number >> 63);
            for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
                put((byte) (rest | 0x80));
            }
            put((byte) rest);
        }

        // The JDK's buffered streams take a lock for each byte.
        private void put(byte part) throws IOException {
            if (filled == BUFFER) {
                out.write(buffer);
                filled = 0;
            }
            buffer[filled++] = part;
        }

        @Override
        public void close() throws IOException {
            number(0);
            out.write(buffer, 0, filled);
            out.close();
        }
    }

    static void read(ByteSource file, Consumer<Row> action) {
        try (InputStream in = new GZIPInputStream(file.openStream(), BUFFER)) {
            Reader reader = new Reader(in);
            List<Amount> amounts = new ArrayList<>();
            for (long left = reader.number(); left > 0; left--) {
                String name = reader.text();
                reader.hasColumns = name.equals(COLUMNS);
                if (!reader.hasColumns) {
                    amounts.add(Amount.valueOf(name));
                }
            }
            for (long keys = reader.number(); keys > 0; keys = reader.number()) {
                action.accept(reader.row((int) keys, amounts));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Reader {
        private final InputStream in;
        private final List<String> texts = new ArrayList<>();
        private final byte[] buffer = new byte[BUFFER];
        private int at;
        private int filled;
        private boolean hasColumns;

        Reader(InputStream in) {
            this.in = in;
        }

        Row row(int count, List<Amount> stored) throws IOException {
            long[] keys = numbers(count);
            String[] text = new String[10];
            for (int i = 0; i < text.length; i++) {
                text[i] = text();
            }
            long[] number = numbers(13);
            Asked asked = new Asked(
                    text[2],
                    text[3],
                    text[4],
                    text[5],
                    number[2] == 1,
                    text[6],
                    text[7],
                    number[3],
                    number[4],
                    number[5],
                    text[8],
                    number[6],
                    number[7],
                    text[9]);
            long submit = number[10];
            Sums amounts = new Sums(submit + number[12]);
            for (Amount amount : stored) {
                amounts.add(amount, (double) number());
            }
            long left = hasColumns ? number() : 0;
            Map<String, Double> columns = left == 0 ? Map.of() : new TreeMap<>();
            for (; left > 0; left--) {
                columns.put(text(), Double.longBitsToDouble(number()));
            }
            return new Row(
                    ImmutableLongArray.copyOf(keys),
                    new Fate(KINDS.get((int) number[0]), text[0]),
                    number[1],
                    new JobOutcome(
                            asked,
                            text[1],
                            number[8],
                            number[9],
                            new TimeSpan(submit, submit + number[11]),
                            amounts,
                            columns));
        }

        String text() throws IOException {
            int known = (int) number();
            if (known > 0) {
                return texts.get(known - 1);
            }
            byte[] bytes = new byte[(int) number()];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = next();
            }
            if (texts.size() == MOST_TEXTS) {
                texts.clear();
            }
            texts.add(new String(bytes, StandardCharsets.UTF_8));
            return texts.get(texts.size() - 1);
        }

        private long[] numbers(int count) throws IOException {
            long[] numbers = new long[count];
            for (int i = 0; i < count; i++) {
                numbers[i] = number();
            }
            return numbers;
        }

        long number() throws IOException {
            long bits = 0;
            for (int shift = 0; ; shift += 7) {
                byte part = next();
                bits |= (part & 0x7fL) << shift;
                if (part >= 0) {
                    return (bits >>> 1) ^ -(bits & 1);
                }
            }
        }

        private byte next() throws IOException {
            if (at == filled) {
                at = 0;
                filled = in.read(buffer);
                if (filled <= 0) {
                    throw new EOFException();
                }
            }
            return buffer[at++];
        }
    }
}
