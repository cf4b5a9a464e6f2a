package dev.slurmlab.engine.internal.loading;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.BackfillOrder;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.Gauge;
import dev.slurmlab.api.plugin.NodeFilter;
import dev.slurmlab.api.plugin.NodeScore;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.plugin.PreemptPolicy;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.RunTimePredictor;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.Shortcuts;
import dev.slurmlab.api.plugin.SiteFactor;
import dev.slurmlab.api.plugin.SubmitFilter;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the engine and an outside plugin, and all that it creates, so that a fault is reported under the right
 * name. slurmlab's own plugins are called directly: they sit in the hottest loops, and their faults are ours.
 */
final class Guard implements InvocationHandler {
    private static final Set<Class<?>> PRODUCTS = Set.of(
            NodeSelector.class,
            Fitter.class,
            Scheduler.class,
            PriorityPolicy.class,
            PreemptPolicy.class,
            SubmitFilter.class,
            NodeFilter.class,
            NodeScore.class,
            RunTimePredictor.class,
            BackfillOrder.class,
            SiteFactor.class,
            Gauge.class);

    private final String plugin;
    private final Object target;

    private final Watchdog watchdog;

    private Guard(String plugin, Object target, Watchdog watchdog) {
        this.watchdog = watchdog;
        this.plugin = plugin;
        this.target = target;
    }

    static <T> T around(Class<T> type, String plugin, Object target, Watchdog watchdog) {
        watchdog.guarded();
        Class<?> shown =
                type == Scheduler.class && target instanceof Shortcuts.Skipping ? Shortcuts.Skipping.class : type;
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {shown}, new Guard(plugin, target, watchdog)));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        for (int i = 0; arguments != null && i < arguments.length; i++) {
            arguments[i] = readOnly(arguments[i]);
        }
        Object result;
        watchdog.enter(plugin, method.getName());
        try {
            result = method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            Throwable failure = requireNonNull(e.getCause());
            throw passesThrough(failure, method) ? failure : blame(plugin, failure);
        } finally {
            watchdog.leave();
        }
        Class<?> type = method.getReturnType();
        if (result instanceof Double number && number.isNaN()) {
            throw new PluginException(plugin, "returned NaN from " + method.getName() + "()");
        }
        if (type.isPrimitive() || type == Allocation.class || method.getDeclaringClass() == NodeFilter.class) {
            return result;
        }
        if (result == null) {
            throw new PluginException(plugin, "returned null from " + method.getName() + "()");
        }
        return PRODUCTS.contains(type) ? around(type, plugin, result, watchdog) : result;
    }

    private static @Nullable Object readOnly(@Nullable Object argument) {
        if (argument instanceof NodeMask mask) {
            return mask.readOnly();
        }
        return argument instanceof List<?> list ? Collections.unmodifiableList(list) : argument;
    }

    /** Whether a failure is a proper answer, or is not the plugin's: a listener may throw while it starts a job. */
    private static boolean passesThrough(Throwable failure, Method method) {
        return failure instanceof InputException
                || failure instanceof PluginException
                || failure instanceof OutOfMemoryError
                || failure instanceof CancellationException
                || (failure instanceof SubmitFilter.Refusal && method.getName().equals("filter"))
                || Arrays.stream(failure.getStackTrace())
                        .takeWhile(frame -> !frame.getClassName().equals(Guard.class.getName()))
                        .anyMatch(frame -> frame.getClassName().equals(Broadcast.class.getName()));
    }

    /** Says what was thrown, and from which line of the plugin. */
    static PluginException blame(String plugin, Throwable failure) {
        String place = place(failure.getStackTrace());
        boolean mismatch = failure instanceof IncompatibleClassChangeError || failure instanceof NoClassDefFoundError;
        return new PluginException(plugin, "threw " + failure + place + (mismatch ? PluginJar.MISMATCH : ""), failure);
    }

    static String place(StackTraceElement[] stack) {
        return Arrays.stream(stack)
                .filter(frame -> frame.getModuleName() == null && !isHost(frame.getClassName()))
                .findFirst()
                .map(frame -> "\n  at " + frame)
                .orElse("");
    }

    private static boolean isHost(String className) {
        return className.startsWith("dev.slurmlab.api.") || className.startsWith("dev.slurmlab.engine.");
    }
}
