package dev.slurmlab.web;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Does the long work, one study at a time, and keeps each answer as soon as there is one. */
final class Studies implements AutoCloseable {
    private static final int MOST_WAITING = 8;
    private static final int MOST_KEPT = 200;

    private static final class Work {
        final int steps;
        volatile int done;
        volatile boolean cancelled;

        @Nullable
        Thread thread;

        Work(int steps) {
            this.steps = steps;
        }
    }

    private final CommandRunner commands;
    private final WorkspaceFolder workspace;
    private final Plans plans;
    private final Map<WorkspaceFolder.Id, Work> unfinished = new HashMap<>();
    private final ThreadPoolExecutor worker =
            new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MOST_WAITING));

    Studies(CommandRunner commands, WorkspaceFolder workspace, Plans plans) {
        this.commands = commands;
        this.workspace = workspace;
        this.plans = plans;
    }

    synchronized void start(WorkspaceFolder.Id id, JsonObject request) throws IOException {
        requireIdle(id);
        List<Plans.Step> steps = plans.of(id, request);
        if (workspace.list(id.kind()).size() >= MOST_KEPT) {
            throw new Refusal(429, "the workspace is full", "delete some of its " + id.kind());
        }
        JsonObject study = new JsonObject();
        study.addProperty("name", id.name());
        study.add("request", request);
        Work work = new Work(steps.size());
        try {
            worker.execute(() -> perform(id, study, steps, work));
        } catch (RejectedExecutionException e) {
            throw new Refusal(429, MOST_WAITING + " studies are waiting already", "wait for them, or cancel some");
        }
        unfinished.put(id, work);
        workspace.write(id, study);
        dropRunOf(id);
    }

    /** A variant's stored run would no longer be that variant's. */
    private void dropRunOf(WorkspaceFolder.Id id) throws IOException {
        if (id.kind().equals("variants")) {
            workspace.delete(new WorkspaceFolder.Id("runs", id.name()));
        }
    }

    private void perform(WorkspaceFolder.Id id, JsonObject study, List<Plans.Step> steps, Work work) {
        synchronized (this) {
            work.thread = Thread.currentThread();
        }
        try {
            for (int at = 0; at < steps.size() && !work.cancelled && !study.has("error"); at++) {
                keep(steps.get(at), commands.call(steps.get(at).words()), study, work);
                synchronized (this) {
                    Thread.interrupted();
                    study.addProperty("complete", at == steps.size() - 1 && !work.cancelled && !study.has("error"));
                    workspace.write(id, study);
                    work.done++;
                }
            }
        } finally {
            synchronized (this) {
                unfinished.remove(id);
            }
        }
    }

    private static void keep(Plans.Step step, CommandRunner.Reply reply, JsonObject study, Work work) {
        if (reply.exit() == 0
                || (reply.exit() == 1
                        && step.key().equals("text")
                        && !reply.out().isEmpty())) {
            study.add(
                    step.key(),
                    step.key().equals("text") ? new JsonPrimitive(reply.out()) : JsonParser.parseString(reply.out()));
            if (!step.key().equals("patch")) {
                study.addProperty("command", Questions.typed(step.words()));
                JsonArray warnings = study.has("warnings") ? study.getAsJsonArray("warnings") : new JsonArray();
                reply.err()
                        .lines()
                        .filter(line -> line.contains("warning: "))
                        .map(JsonPrimitive::new)
                        .filter(line -> !warnings.contains(line))
                        .forEach(warnings::add);
                study.add("warnings", warnings);
            }
        } else if (!work.cancelled) {
            study.addProperty(step.key().equals("patch") ? "patch_error" : "error", new Refusal(reply).getMessage());
        }
    }

    synchronized JsonObject read(WorkspaceFolder.Id id) throws IOException {
        JsonObject study = workspace.read(id);
        Work work = unfinished.get(id);
        study.addProperty("running", work != null);
        study.addProperty("progress", work == null ? 1 : (double) work.done / work.steps);
        return study;
    }

    synchronized void cancel(WorkspaceFolder.Id id) {
        Work work = unfinished.get(id);
        if (work != null) {
            work.cancelled = true;
            if (work.thread != null) {
                work.thread.interrupt();
            }
        }
    }

    synchronized void delete(WorkspaceFolder.Id id) throws IOException {
        requireIdle(id);
        workspace.delete(id);
        dropRunOf(id);
    }

    private void requireIdle(WorkspaceFolder.Id id) {
        if (unfinished.containsKey(id)) {
            throw new Refusal(409, id.name() + " is still running", "cancel it first");
        }
    }

    @Override
    public void close() {
        worker.shutdownNow();
    }
}
