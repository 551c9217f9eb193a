package berth.cli;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;

/**
 * Loads the classes that real commands load, for the launcher to save as the JVM's class data. It runs those commands
 * against stand-ins of its own on loopback, and touches nothing else.
 */
final class Rehearsal {
    private static final List<String> CLIENT_COMMANDS = List.of(
            "volume list",
            "volume status db",
            "volume create db --plugin local --size 1GiB --json",
            "attach db --node n1",
            "detach db --name a",
            "node list",
            "explain db");
    private static final Pattern CLIENT_CLASSES = Pattern.compile("berth/(client|model/(rest|text))/.*");
    private static final String ANSWER = """
            {"items": [{"id": "db"}], "state": "attached", "path": "/", "since": "2030-01-02T03:04:05.678Z"}""";

    private Rehearsal() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        if (args[0].equals("server")) {
            ServerRehearsal.run();
        } else if (args[0].equals("node")) {
            ServerRehearsal.runNode();
        } else {
            rehearseClient();
        }
        System.exit(0);
    }

    private static void rehearseClient() throws IOException {
        HttpServer api = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        api.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(ANSWER.getBytes(StandardCharsets.UTF_8));
            }
        });
        api.start();
        try {
            execute("--version");
            for (String command : CLIENT_COMMANDS) {
                execute((command + " --api 127.0.0.1:" + api.getAddress().getPort()).split(" "));
            }
            execute("--help");
        } finally {
            api.stop(0); // Its thread would keep a failed rehearsal from ending.
        }
        load(CLIENT_CLASSES);
    }

    static void execute(String... args) {
        Main.commandLine(List.of(args)).execute(args);
    }

    /** For code that no stand-in can make run. */
    static void load(Pattern classFiles) throws IOException {
        try (JarFile jar = new JarFile(System.getProperty("java.class.path"))) {
            jar.stream()
                    .map(JarEntry::getName)
                    .filter(file ->
                            file.endsWith(".class") && classFiles.matcher(file).matches())
                    .forEach(Rehearsal::loadOne);
        }
    }

    private static void loadOne(String file) {
        try {
            Class.forName(
                    file.replaceFirst("\\.class$", "").replace('/', '.'), false, Rehearsal.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            System.err.println(file + " needs an optional library: " + e.getMessage());
        }
    }
}
