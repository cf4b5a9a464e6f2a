package dev.slurmlab.engine.internal.loading;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.plugin.PreemptPolicy;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.Shortcuts;
import dev.slurmlab.api.plugin.SubmitFilter;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Set;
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
            SubmitFilter.class);

    private final String plugin;
    private final Object target;

    private Guard(String plugin, Object target) {
        this.plugin = plugin;
        this.target = target;
    }

    static <T> T around(Class<T> type, String plugin, Object target) {
        Class<?> shown =
                type == Scheduler.class && target instanceof Shortcuts.Skipping ? Shortcuts.Skipping.class : type;
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {shown}, new Guard(plugin, target)));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        Object result;
        try {
            result = method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            Throwable failure = requireNonNull(e.getCause());
            throw passesThrough(failure, method) ? failure : blame(plugin, failure);
        }
        Class<?> type = method.getReturnType();
        if (type.isPrimitive() || type == Allocation.class) {
            return result;
        }
        if (result == null) {
            throw new PluginException(plugin, "returned null from " + method.getName() + "()");
        }
        return PRODUCTS.contains(type) ? around(type, plugin, result) : result;
    }

    /** Whether a failure is a proper answer, or is not the plugin's: a listener may throw while it starts a job. */
    private static boolean passesThrough(Throwable failure, Method method) {
        return failure instanceof InputException
                || failure instanceof PluginException
                || failure instanceof OutOfMemoryError
                || (failure instanceof SubmitFilter.Refusal && method.getName().equals("filter"))
                || Arrays.stream(failure.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(Broadcast.class.getName()));
    }

    /** Says what was thrown, and from which line of the plugin. */
    static PluginException blame(String plugin, Throwable failure) {
        String place = Arrays.stream(failure.getStackTrace())
                .filter(frame -> frame.getModuleName() == null && !isHost(frame.getClassName()))
                .findFirst()
                .map(frame -> "\n  at " + frame)
                .orElse("");
        boolean mismatch = failure instanceof IncompatibleClassChangeError || failure instanceof NoClassDefFoundError;
        return new PluginException(plugin, "threw " + failure + place + (mismatch ? PluginJar.MISMATCH : ""), failure);
    }

    private static boolean isHost(String className) {
        return className.startsWith("dev.slurmlab.api.") || className.startsWith("dev.slurmlab.engine.");
    }
}
