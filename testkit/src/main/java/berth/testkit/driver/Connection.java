package berth.testkit.driver;

import io.grpc.Attributes;
import java.util.concurrent.atomic.AtomicBoolean;

/** One caller's connection to one life of a plugin. Two are equal only if they are the same. */
final class Connection {
    static final Attributes.Key<Connection> KEY = Attributes.Key.create("connection");

    private final AtomicBoolean pluginRunning;

    Connection(AtomicBoolean pluginRunning) {
        this.pluginRunning = pluginRunning;
    }

    boolean pluginRunning() {
        return pluginRunning.get();
    }
}
