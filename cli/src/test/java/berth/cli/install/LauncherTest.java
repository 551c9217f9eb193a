package berth.cli.install;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.os.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real script in a small checkout, with a Maven that counts its builds and a JVM that prints its arguments. */
class LauncherTest {
    private static final String MAVEN = """
            echo build >> builds
            echo "Maven's chatter"
            sleep 0.2
            [ ! -f broken ] || exit 1
            [ ! -f edit-meanwhile ] || { rm edit-meanwhile; touch core/src/main/A.java; }
            for argument; do case $argument in -Dberth.jar=*) echo jar > "${argument#*=}" ;; esac; done
            """;

    private final Map<String, String> variables = new HashMap<>();
    private Path checkout;
    private Path launcher;

    @TempDir
    Path folder;

    @BeforeEach
    void makeCheckout() throws IOException {
        checkout = Folders.create(folder.toRealPath().resolve("my checkout"));
        for (String file : List.of("pom.xml", "cli/pom.xml", "core/src/main/A.java", "core/src/test/ATest.java")) {
            Folders.create(checkout.resolve(file).getParent());
            Folders.touch(checkout.resolve(file));
        }
        launcher = script(checkout.resolve("berth"), ProjectFolder.read("berth"));
        script(folder.resolve("bin/mvn"), "#!/bin/sh\n" + MAVEN);
        script(folder.resolve("bin/java"), "#!/bin/sh\nprintf '%s\\n' \"$@\"\n");
        variables.put("JAVA_HOME", folder.toString());
        variables.put("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
        variables.put("BERTH_JAVA_OPTS", "-Xshare:off");
    }

    @Test
    void buildsOnceAndPassesArgumentsUntouched() {
        assertThat(launch("attach", "a b", "*", "").succeeded())
                .endsWith("-jar\n" + checkout + "/cli/target/berth.jar\nattach\na b\n*\n\n")
                .doesNotContain("chatter");
        assertThat(launch("gc").err()).isEmpty();
        assertThat(builds()).isEqualTo(1);
    }

    @Test
    void anEditedOrDeletedSourceRebuildsAndATestDoesNot() throws IOException {
        launch().succeeded();
        Files.setLastModifiedTime(checkout.resolve("core/src/test/ATest.java"), FileTime.from(Instant.now()));
        launch().succeeded();
        assertThat(builds()).isEqualTo(1);

        Folders.write(checkout.resolve("core/src/main/A.java"), "edited");
        launch().succeeded();
        assertThat(builds()).isEqualTo(2);

        Files.delete(checkout.resolve("core/src/main/A.java"));
        launch().succeeded();
        assertThat(builds()).isEqualTo(3);
    }

    @Test
    void anEditDuringTheBuildIsNotLost() {
        Folders.touch(checkout.resolve("edit-meanwhile"));
        launch().succeeded();
        launch().succeeded();

        assertThat(builds()).isEqualTo(2);
    }

    @Test
    void severalAtOnceShareOneBuild() {
        ProjectFolder.tool("flock");
        List<CompletableFuture<ProgramResult>> runs = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            runs.add(CompletableFuture.supplyAsync(this::launch, work -> new Thread(work).start()));
        }

        assertThat(runs).allSatisfy(run -> assertThat(run.join().succeeded()).contains("berth.jar"));
        assertThat(builds()).isEqualTo(1);
    }

    @Test
    void aFailedBuildShowsWhyAndStartsNothing() {
        Folders.touch(checkout.resolve("broken"));
        ProgramResult outcome = launch();

        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).contains("Maven's chatter", "the build failed");
    }

    @Test
    void worksThroughALinkToAnUnpackedArchive() throws IOException {
        Files.delete(checkout.resolve("cli/pom.xml"));
        launcher = Files.createSymbolicLink(folder.resolve("bin/berth"), Path.of("../my checkout/berth"));
        assertThat(launch().refused(1)).contains("lib/berth.jar is missing");

        Folders.touch(Folders.create(checkout.resolve("lib")).resolve("berth.jar"));
        assertThat(launch().succeeded()).endsWith(checkout + "/lib/berth.jar\n");
    }

    @Test
    void theUsersFlagsComeLastAndMayPickAnotherCollector() {
        variables.put("BERTH_JAVA_OPTS", "-Xshare:off -XX:+UseG1GC -Xmx1g");

        assertThat(launch("worker", "node").succeeded().lines())
                .containsSubsequence("-Xmx256m", "-XX:+UseG1GC", "-Xmx1g", "-jar")
                .doesNotContain("-XX:+UseSerialGC");
    }

    @Test
    void aServersHeapStartsSmallAndHasALimit() {
        assertThat(launch("worker", "cluster").succeeded().lines()).contains("-Xms160m", "-Xmx512m");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Xmx128m", "-Xms1g", "-XX:MaxHeapSize=64m", "-XX:MaxRAMPercentage=75"})
    void aHeapThatTheUserSizesIsNotContradicted(String flag) {
        variables.put("BERTH_JAVA_OPTS", "-Xshare:off " + flag);

        assertThat(launch("api").succeeded().lines()).contains(flag).doesNotContain("-Xms160m", "-Xmx512m");
    }

    @Test
    void classDataIsMadeWithoutLambdasIfTheJvmCrashesOnThem() throws IOException {
        variables.put("BERTH_JAVA_OPTS", "");
        script(folder.resolve("bin/java"), """
                #!/bin/sh
                for argument; do
                  case $argument in
                    -XX:DumpLoadedClassList=*) printf 'A\\n@lambda-proxy A\\nB\\nhalf' > "${argument#*=}" ;;
                    -XX:SharedClassListFile=*) list=${argument#*=}; ! grep -q lambda "$list" || exit 134 ;;
                    -XX:SharedArchiveFile=*) if [ -n "$list" ]; then cp "$list" "${argument#*=}"; else cat "${argument#*=}"; fi ;;
                  esac
                done
                """);
        launch("prepare").succeeded();

        assertThat(launch("gc").succeeded()).isEqualTo("A\nB\n");
    }

    @Test
    void aMissingJavaIsOneLine() {
        variables.put("JAVA_HOME", "/nowhere");

        assertThat(launch().refused(1)).contains("Install Java 17");
    }

    private ProgramResult launch(String... args) {
        List<String> command = new ArrayList<>(List.of(launcher.toString()));
        command.addAll(List.of(args));
        return ProgramResult.of(variables, command);
    }

    private long builds() {
        return Folders.read(checkout.resolve("builds")).lines().count();
    }

    private static Path script(Path file, String text) throws IOException {
        Folders.create(file.getParent());
        return Files.setPosixFilePermissions(Folders.write(file, text), PosixFilePermissions.fromString("rwx------"));
    }
}
