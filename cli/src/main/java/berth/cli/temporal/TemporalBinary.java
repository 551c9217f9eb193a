package berth.cli.temporal;

import berth.io.StartupException;
import io.temporal.testing.TemporalDevServerOptions;
import io.temporal.testing.internal.devserver.TemporalDevServerDownloader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the {@code temporal} program, and installs it in berth's cache if the machine has none. */
public final class TemporalBinary {
    private static final String VARIABLE = "BERTH_TEMPORAL_BIN";
    private static final List<String> INSTALLERS = List.of("micromamba", "mamba", "conda");
    private static final int INSTALL_MINUTES = 10;

    private final Map<String, String> environment;
    private final Consumer<String> progress;
    private final Path cache;
    private final List<String> failures = new ArrayList<>();

    TemporalBinary(Map<String, String> environment, Consumer<String> progress) {
        this.environment = environment;
        this.progress = progress;
        this.cache = UserFolders.cache(environment);
    }

    /**
     * Tries {@code BERTH_TEMPORAL_BIN}, PATH, the cache, conda-forge and Temporal's own download, in that order.
     *
     * @throws StartupException if all fail, saying what to install
     */
    public static Path find() {
        return new TemporalBinary(System.getenv(), line -> System.err.println("berth: " + line)).search();
    }

    Path search() {
        return configured()
                .or(() -> onPath("temporal", environment))
                .or(this::cached)
                .or(this::installFromCondaForge)
                .or(this::download)
                .orElseThrow(() -> new StartupException("The temporal program was not found ("
                        + String.join("; ", failures)
                        + "). Install the Temporal CLI (https://docs.temporal.io/cli), and put it on PATH or set "
                        + VARIABLE + "."));
    }

    static Optional<Path> onPath(String program, Map<String, String> environment) {
        return Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator))
                .filter(folder -> !folder.isEmpty())
                .flatMap(folder -> runnable(Path.of(folder, program)).stream())
                .findFirst();
    }

    private Optional<Path> configured() {
        String value = environment.getOrDefault(VARIABLE, "");
        if (value.isBlank()) {
            return Optional.empty();
        }
        Optional<Path> program = value.contains("/") ? runnable(Path.of(value)) : onPath(value, environment);
        if (program.isEmpty()) {
            throw new StartupException(VARIABLE + " is " + value
                    + ", which is not a program. Point it at the temporal binary, or unset it.");
        }
        return program;
    }

    private Optional<Path> cached() {
        try {
            return installed().or(() -> Optional.of(official(false)));
        } catch (IllegalStateException notDownloadedYet) {
            return Optional.empty();
        }
    }

    private Optional<Path> installed() {
        return runnable(condaPrefix().resolve("bin/temporal"));
    }

    private Optional<Path> installFromCondaForge() {
        for (String name : INSTALLERS) {
            Optional<Path> program = onPath(name, environment).flatMap(this::installWith);
            if (program.isPresent()) {
                return program;
            }
        }
        return Optional.empty();
    }

    private Optional<Path> installWith(Path installer) {
        progress.accept("installing the Temporal server with " + installer.getFileName() + " in " + condaPrefix());
        Path log = cache.resolve("install.log");
        try {
            Files.createDirectories(cache);
            Process process = new ProcessBuilder(
                            installer.toString(),
                            "create",
                            "--yes",
                            "--prefix",
                            condaPrefix().toString(),
                            "--override-channels",
                            "--channel",
                            "conda-forge",
                            "temporalio-cli")
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            process.getOutputStream().close();
            if (!process.waitFor(INSTALL_MINUTES, TimeUnit.MINUTES)) {
                process.destroyForcibly();
            } else if (process.exitValue() == 0 && installed().isPresent()) {
                return installed();
            }
            failures.add(installer.getFileName() + " failed, as " + log + " shows");
        } catch (IOException e) {
            failures.add(installer.getFileName() + " failed: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StartupException("The installation of the Temporal server was interrupted.", e);
        }
        return Optional.empty();
    }

    private Optional<Path> download() {
        progress.accept("downloading the Temporal server to " + cache);
        try {
            return Optional.of(official(true));
        } catch (IllegalStateException e) {
            failures.add("the download failed: " + (e.getCause() == null ? e.getMessage() : e.getCause()));
            return Optional.empty();
        }
    }

    private Path official(boolean mayDownload) {
        return TemporalDevServerDownloader.prepare(TemporalDevServerOptions.newBuilder()
                .setDownloadDestination(cache.resolve("temporal-download").toString())
                .setDownloadEnabled(mayDownload)
                .build());
    }

    private Path condaPrefix() {
        return cache.resolve("temporal-conda");
    }

    private static Optional<Path> runnable(Path file) {
        return Optional.of(file.toAbsolutePath()).filter(Files::isRegularFile).filter(Files::isExecutable);
    }
}
