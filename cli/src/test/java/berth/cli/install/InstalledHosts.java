package berth.cli.install;

import berth.cli.temporal.TemporalBinary;
import berth.testkit.hosts.TestHost;
import berth.testkit.hosts.TestHosts;
import berth.testkit.os.Folders;
import berth.testkit.os.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Two test hosts, installed by the commands of docs/install.md. They share the built-in driver's folder as storage. */
final class InstalledHosts implements AutoCloseable {
    /** The JDK is bound in to save time, so an empty package tells apt of it. */
    private static final String JAVA = """
            mkdir -p java/DEBIAN
            printf '%s\\n' 'Package: java17-runtime-headless' 'Version: 17' 'Architecture: all' 'Maintainer: none' \\
              'Description: stand-in' >java/DEBIAN/control
            dpkg-deb --build java && dpkg --install java.deb
            """;

    private final TestHosts hosts = new TestHosts(
            Path.of(Programs.run(ProjectFolder.ROOT + "/testkit/host-tree").strip()));

    /** At {@code /srv/test} on both hosts. */
    final Path exchange = hosts.sharedFolder("exchange");

    final Path storage = hosts.sharedFolder("storage");
    final TestHost n1;
    final TestHost n2;

    private final Path jdk = Path.of(System.getProperty("java.home"));

    InstalledHosts() throws IOException {
        Path deb = ProjectFolder.artifact("berth_%s_all.deb");
        Map<String, Path> shared = new HashMap<>(Map.of(
                jdk.toString(),
                jdk,
                "/root/" + deb.getFileName(),
                deb,
                "/usr/local/bin/temporal",
                TemporalBinary.find(),
                "/srv/test",
                exchange,
                "/var/lib/berth-local",
                storage));
        // Debian's JDK links to its settings there.
        try (var settings = Files.newDirectoryStream(Path.of("/etc"), "java-*")) {
            settings.forEach(folder -> shared.put(folder.toString(), folder));
        }
        n1 = hosts.add("n1", shared);
        n2 = hosts.add("n2", shared);
    }

    void install() {
        onBoth(host -> {
            host.powerOn();
            host.run("ln -s '%s/bin/java' /usr/bin/java\necho %s berth.example.com >>/etc/hosts\n%s"
                    .formatted(jdk, n1.address(), JAVA));
            // The first host to be installed makes the class data for both.
            host.run("mkdir -p /opt/berth/lib /srv/test/class-data; ln -s /srv/test/class-data /opt/berth/lib");
            host.run(documented("apt install"));
        });
        // A strict umask, which must not keep clients from ca.crt.
        System.out.println(n1.run("umask 077\n" + documented("--with-local")));
        n1.run("cp /etc/berth/join.json /srv/test");
        program(n2, "ssh", "cat /srv/test/join.json");
        System.out.println(n2.run("umask 077\n" + documented("setup node").strip() + " --with-local"));
    }

    static String documented(String text) {
        return ProjectFolder.codeBlock("docs/install.md", text);
    }

    void onBoth(Consumer<TestHost> work) {
        CompletableFuture<Void> second = CompletableFuture.runAsync(() -> work.accept(n2));
        try {
            work.accept(n1);
        } finally {
            second.join();
        }
    }

    void program(TestHost host, String name, String script) {
        write(host, "/usr/local/bin/" + name, "#!/bin/sh\n" + script);
        host.run("chmod +x /usr/local/bin/" + name);
    }

    void write(TestHost host, String file, String text) {
        Folders.write(exchange.resolve(host.name() + ".text"), text);
        host.run("cp /srv/test/%s.text '%s'".formatted(host.name(), file));
    }

    @Override
    public void close() {
        try {
            // To the test's report, where a failure can be read.
            List.of(n1, n2).forEach(host -> System.out.println("--- " + host.name() + "\n" + host.journal()));
        } finally {
            hosts.close();
        }
    }
}
