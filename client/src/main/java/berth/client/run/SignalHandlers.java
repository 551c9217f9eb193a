package berth.client.run;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;

/** Catches signals with {@code sun.misc.Signal}: by reflection, since javac's warning about it cannot be silenced. */
public final class SignalHandlers {
    /** The JVM keeps SIGQUIT for itself. */
    static final List<String> CATCHABLE = List.of("HUP", "INT", "TERM", "USR1", "USR2", "ALRM", "WINCH");

    private SignalHandlers() {}

    public interface Handler {
        void caught(String name, int number);
    }

    /** Replaces the JVM's own handling. A HUP, INT or TERM that was ignored at the start, as under nohup, stays so. */
    public static void catchAll(Handler handler) {
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            MethodHandle run =
                    MethodHandles.publicLookup().findVirtual(Runnable.class, "run", MethodType.methodType(void.class));
            for (String name : CATCHABLE) {
                Object signal = signalType.getConstructor(String.class).newInstance(name);
                int number = (Integer) signalType.getMethod("getNumber").invoke(signal);
                Runnable action = () -> handler.caught(name, number);
                Object proxy = MethodHandleProxies.asInterfaceInstance(
                        handlerType, MethodHandles.dropArguments(run.bindTo(action), 0, signalType));
                signalType.getMethod("handle", signalType, handlerType).invoke(null, signal, proxy);
            }
        } catch (ReflectiveOperationException e) {
            throw new RunFailure("This JVM does not let berth catch signals. Use a whole JDK or JRE, without -Xrs.");
        }
    }
}
