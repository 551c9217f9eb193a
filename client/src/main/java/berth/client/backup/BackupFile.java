package berth.client.backup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.client.command.CommandFailure;
import berth.client.rest.ClientJson;
import berth.client.rest.RawJson;
import berth.io.TextFiles;
import berth.model.rest.cluster.BackupRecordJson;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A backup: lines of JSON, of which the first is a header, the last a trailer with a checksum, and each other a
 * record. The checksum is of the stripped lines, so that a copy with other line endings still reads.
 */
final class BackupFile {
    private static final String FORMAT = "berth-backup";
    private static final int VERSION = 1;

    /** Leaves room for the rest of a request to restore. */
    static final int LONGEST_LINE = BackupRecordJson.MOST_BYTES - 1024;

    public record Header(
            @Nullable String format,
            int version,
            @Nullable String cluster,
            @Nullable String takenAt) {}

    public record Trailer(long records, @Nullable String sha256) {}

    private BackupFile() {}

    /** Replaces {@code file} only once all that {@code source} gives is on the disk. Only its owner may read it. */
    static void write(Path file, String cluster, Consumer<Consumer<RawJson>> source) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new IOException("it is not a plain file");
        }
        Path draft = Files.createTempFile(
                requireNonNullElse(file.toAbsolutePath().getParent(), file), ".berth-backup", ".new");
        draft.toFile().deleteOnExit();
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE);
                Writer out = Channels.newWriter(channel, StandardCharsets.UTF_8)) {
            Checksum sum = new Checksum();
            out.write(sum.add(ClientJson.compact(
                    new Header(FORMAT, VERSION, cluster, Instant.now().toString()))));
            source.accept(record -> {
                try {
                    out.write(sum.add(record.text()));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            out.write(ClientJson.compact(sum.trailer()) + "\n");
            out.flush();
            channel.force(true);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Throws {@link CommandFailure} unless the file is whole, which it knows only after the last record. */
    static Header read(Path file, Consumer<RawJson> visitor) throws IOException {
        try (BufferedReader in = TextFiles.open(file)) {
            String first = nextLine(in, file);
            Header header = parse(first, Header.class)
                    .filter(found -> FORMAT.equals(found.format()) && found.version() > 0)
                    .orElseThrow(() ->
                            new CommandFailure(file + " is not a backup. Give a file that `berth backup` wrote."));
            if (header.version() > VERSION) {
                throw new CommandFailure(file + " has version " + header.version()
                        + " of the format, and this berth reads up to " + VERSION + ". Use a newer berth.");
            }
            Checksum sum = new Checksum();
            sum.add(requireNonNull(first));
            String line = nextLine(in, file);
            for (String next = nextLine(in, file); next != null; next = nextLine(in, file)) {
                sum.add(requireNonNull(line));
                visitor.accept(new RawJson(line));
                line = next;
            }
            if (!parse(line, Trailer.class).equals(Optional.of(sum.trailer()))) {
                throw new CommandFailure(
                        file
                                + " is cut short or damaged: its last line is not the checksum of the others. Use another copy.");
            }
            return header;
        }
    }

    /** Skips blank lines. A line without an end must not fill the memory. */
    private static @Nullable String nextLine(BufferedReader in, Path file) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next >= 0; next = in.read()) {
            if (next == '\n' && line.length() > 0) {
                break;
            } else if (line.length() > 0 || !Character.isWhitespace(next)) {
                line.append((char) next);
            }
            if (line.length() > BackupRecordJson.MOST_BYTES) {
                throw new CommandFailure(file
                        + " has a line of over 1 MiB, so it is not a backup. Give a file that `berth backup` wrote.");
            }
        }
        return line.length() == 0 ? null : line.toString().strip();
    }

    private static <T> Optional<T> parse(@Nullable String line, Class<T> type) {
        try {
            return line == null ? Optional.empty() : Optional.of(ClientJson.read(type, line));
        } catch (IOException notThat) {
            return Optional.empty();
        }
    }

    private static final class Checksum {
        private final MessageDigest digest;
        private long lines;

        Checksum() {
            try {
                digest = MessageDigest.getInstance("SHA-256");
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException("every JDK has SHA-256", e);
            }
        }

        /** Returns the line with its end. */
        String add(String line) {
            String whole = line + "\n";
            digest.update(whole.getBytes(StandardCharsets.UTF_8));
            lines++;
            return whole;
        }

        Trailer trailer() {
            return new Trailer(lines - 1, HexFormat.of().formatHex(digest.digest()));
        }
    }
}
