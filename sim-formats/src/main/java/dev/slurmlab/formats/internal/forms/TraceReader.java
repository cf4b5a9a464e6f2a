package dev.slurmlab.formats.internal.forms;

import com.google.common.io.LittleEndianDataInputStream;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.events.EventReader;
import dev.slurmlab.formats.internal.rows.Memo;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.sbatch.RequestDraft;
import dev.slurmlab.formats.text.TextFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads the binary {@code .trace} of the first UB Slurm Simulator. A record's number stands for its line. */
final class TraceReader implements EventReader {
    private static final int LONGEST_TEXT = 1 << 16;
    private static final long UNSET_MEMORY = 0xFFFFFFFFFFFFFFFEL;

    private final String name;
    private final InputStream bytes;
    private final LittleEndianDataInputStream in;
    private final Memo<String> strings = Memo.strings();
    private long number;

    TraceReader(TextFile file) {
        this.name = file.name();
        this.bytes = file.bytes();
        this.in = new LittleEndianDataInputStream(bytes);
    }

    /** Whether the bytes begin with a job's id and the length of its user's name, which no text does. */
    static boolean recognises(TextFile file) {
        byte[] head = file.head(9);
        if (head.length < 9) {
            return false;
        }
        ByteBuffer numbers = ByteBuffer.wrap(head).order(ByteOrder.LITTLE_ENDIAN);
        int length = numbers.getInt(4);
        boolean utf32 = numbers.getInt(0) == '\uFEFF';
        return !utf32 && length > 0 && length < 256 && head[8] > ' ';
    }

    @Override
    public @Nullable WorkloadEvent next() {
        Location where = new Location(name, ++number);
        try {
            bytes.mark(1);
            if (bytes.read() < 0) {
                return null;
            }
            bytes.reset();
            return job(where);
        } catch (EOFException e) {
            throw new InputException(where, "the trace ends within record " + number, "check that it was copied whole");
        } catch (IOException e) {
            throw TextFile.unreadable(where, e);
        } catch (InputException e) {
            throw e.at(where);
        }
    }

    @Override
    public boolean hasEpochTimes() {
        return true;
    }

    @Override
    public void close() {
        TextFile.close(bytes, name);
    }

    private Submission job(Location where) throws IOException {
        int id = count();
        JobRequest.Builder request = JobRequest.builder(text());
        long submit = moment();
        long runTime = Math.max(Submission.UNTIL_KILLED, in.readInt());
        request.timeLimit(60L * count())
                .tasks(count())
                .qos(text())
                .partitions(RequestDraft.partitions(text()))
                .account(text())
                .cpusPerTask(count())
                .tasksPerNode(count())
                .reservation(text())
                .dependency(text());
        memory(in.readLong(), request);
        request.constraint(text()).gresPerNode(Gres.parseList(text())).sharing(sharing(in.readInt()));
        long cancelled = moment();
        return Submission.builder(submit, request.build(), runTime)
                .label(id)
                .cancelAfter(cancelled == 0 ? OptionalLong.empty() : OptionalLong.of(Math.max(0, cancelled - submit)))
                .location(where)
                .build();
    }

    private static void memory(long written, JobRequest.Builder request) {
        long megabytes = written & Long.MAX_VALUE;
        if (written == UNSET_MEMORY || megabytes == 0) {
            return;
        }
        if (megabytes > Integer.MAX_VALUE) {
            throw garbled("a memory size");
        }
        if (written < 0) {
            request.memoryPerCpu(megabytes);
        } else {
            request.memoryPerNode(megabytes);
        }
    }

    private static JobRequest.Sharing sharing(int written) {
        return switch (written) {
            case 0 -> JobRequest.Sharing.EXCLUSIVE;
            case 2 -> JobRequest.Sharing.USER;
            default -> JobRequest.Sharing.DEFAULT;
        };
    }

    /** Slurm's marks for "unset" are negative when read with a sign. */
    private int count() throws IOException {
        return Math.max(0, in.readInt());
    }

    private long moment() throws IOException {
        long moment = in.readLong();
        if (moment < 0 || moment > Numbers.MOST_SECONDS) {
            throw garbled("a time");
        }
        return moment;
    }

    private String text() throws IOException {
        int length = in.readInt();
        if (length < 0 || length > LONGEST_TEXT) {
            throw garbled("the length of a text");
        }
        byte[] text = new byte[length];
        in.readFully(text);
        return strings.get(new String(text, StandardCharsets.UTF_8));
    }

    private static InputException garbled(String what) {
        return new InputException(
                what + " in this record of the binary trace is out of range",
                "check that version 1 of the UB simulator's tools wrote it, or use its CSV form");
    }
}
