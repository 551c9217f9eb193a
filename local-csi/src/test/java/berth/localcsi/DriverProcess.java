package berth.localcsi;

import java.io.IOException;
import java.nio.file.Path;

/** A driver that a test can kill. Its arguments are the socket, the root and the node ID. */
final class DriverProcess {
    private DriverProcess() {}

    public static void main(String[] arguments) throws IOException {
        LocalPlugin plugin = LocalPlugin.start(Path.of(arguments[0]), Path.of(arguments[1]), arguments[2]);
        System.out.println("listening");
        System.in.readAllBytes();
        plugin.close();
    }
}
