package dev.slurmlab.submit.lua.internal;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.site.Site;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import party.iroiro.luajava.Lua;
import party.iroiro.luajava.lua54.Lua54;

/**
 * One Lua state, set up by sandbox.lua. Only nil, booleans, numbers, strings and tables of those cross over, so no script
 * ever holds a Java object. Calls run on a thread of their own, since nothing can interrupt one that is stuck in Lua's C code.
 */
final class Sandbox {
    private static final int MOST_SECONDS = 10;

    private static final String TEMPORARY = "java.io.tmpdir";
    private static boolean unpacked;

    private final Host host;
    private final Lua lua;
    private final ExecutorService thread =
            new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                Thread daemon = new Thread(work, "job_submit.lua");
                daemon.setDaemon(true);
                return daemon;
            });

    /** Whether it was closed, or given up while it ran. */
    private volatile boolean over;

    Sandbox(Host host) {
        this.host = host;
        lua = newState();
        lua.openLibraries();
        lua.load(direct(resource("sandbox.lua")), "=[sandbox]");
        lua.push(this::answer);
        lua.pCall(1, 1);
    }

    /** Lua is unpacked into the temporary folder under a known name, which another user could take first, unless that is private. */
    private static synchronized Lua newState() {
        if (unpacked) {
            return new Lua54();
        }
        String common = System.getProperty(TEMPORARY);
        try {
            Path own = Files.createTempDirectory("slurmlab-lua");
            System.setProperty(TEMPORARY, own.toString());
            Lua first = new Lua54();
            try (Stream<Path> files = Files.walk(own)) {
                files.forEach(file -> file.toFile().deleteOnExit());
            }
            unpacked = true;
            return first;
        } catch (IOException | LinkageError e) {
            throw new InputException(
                    "Lua cannot be loaded on this machine: " + e.getMessage(),
                    "if the temporary folder is full or noexec, name another with JAVA_OPTS=-D" + TEMPORARY + "=DIR");
        } finally {
            System.setProperty(TEMPORARY, common);
        }
    }

    static byte[] resource(String name) {
        try (InputStream in = Sandbox.class.getResourceAsStream(name)) {
            if (in == null) {
                throw new NoSuchFileException(name);
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ByteBuffer direct(byte[] bytes) {
        return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
    }

    /** Calls one of the functions that sandbox.lua returns. */
    List<@Nullable Object> call(String function, @Nullable Object... arguments) {
        try {
            return thread.submit(() -> {
                        lua.getField(1, function);
                        Arrays.stream(arguments).forEach(this::push);
                        lua.pCall(arguments.length, -1);
                        List<@Nullable Object> results = values(2);
                        lua.setTop(1);
                        return results;
                    })
                    .get(MOST_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            over = true;
            throw new InputException(
                    Location.of(Site.SUBMIT_SCRIPT),
                    "one call took over " + MOST_SECONDS + " s",
                    "look for a pattern that backtracks without end");
        } catch (InterruptedException e) {
            over = true;
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted in " + Site.SUBMIT_SCRIPT, e);
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        }
    }

    /** Returns true and the host's answer, or false and a message for sandbox.lua to raise. */
    private int answer(Lua state) {
        try {
            Object answer = over ? null : host.answer(values(1));
            state.push(true);
            push(answer);
        } catch (InputException e) {
            state.push(false);
            push(e.problem());
        }
        return 2;
    }

    private List<@Nullable Object> values(int from) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int index = from; index <= lua.getTop(); index++) {
            values.add(value(index));
        }
        return values;
    }

    private @Nullable Object value(int index) {
        Lua.LuaType type = lua.type(index);
        if (type == Lua.LuaType.NUMBER) {
            return lua.toNumber(index);
        }
        if (type == Lua.LuaType.BOOLEAN) {
            return lua.toBoolean(index);
        }
        ByteBuffer bytes = type == Lua.LuaType.STRING ? lua.toDirectBuffer(index) : null;
        return bytes == null ? null : StandardCharsets.UTF_8.decode(bytes).toString();
    }

    private void push(@Nullable Object value) {
        if (value instanceof Map<?, ?> table) {
            lua.createTable(0, table.size());
            table.forEach((key, item) -> {
                push(key);
                push(item);
                lua.rawSet(-3);
            });
        } else if (value instanceof Long whole) {
            lua.push((long) whole);
        } else if (value instanceof Double number) {
            lua.push(number);
        } else if (value instanceof Boolean flag) {
            lua.push((boolean) flag);
        } else if (value instanceof String text) {
            lua.push(text);
        } else {
            lua.pushNil();
        }
    }

    void close() {
        if (!over) {
            over = true;
            lua.close();
        }
        thread.shutdown();
    }
}
