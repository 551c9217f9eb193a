package berth.testkit.rpc;

import io.grpc.Attributes;
import java.util.concurrent.atomic.AtomicBoolean;

/** One caller's connection to a plugin, which ends when the plugin stops. Compared by identity. */
public final class CallerConnection {
    public static final Attributes.Key<CallerConnection> KEY = Attributes.Key.create("connection");

    private final AtomicBoolean pluginRunning;

    CallerConnection(AtomicBoolean pluginRunning) {
        this.pluginRunning = pluginRunning;
    }

    public boolean pluginRunning() {
        return pluginRunning.get();
    }
}
