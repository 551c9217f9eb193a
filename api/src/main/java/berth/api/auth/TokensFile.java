package berth.api.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import berth.io.StartupException;
import berth.io.TextFiles;
import berth.model.text.Names;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes, lists and revokes tokens. The file holds only their hashes; 256 random bits need no salt and no slow hash. */
public final class TokensFile {
    private static final int LARGEST_BYTES = 4 << 20;
    private static final int TOKEN_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    private TokensFile() {}

    /**
     * Adds a token to the file, which is created with mode 0600 if need be, and returns it.
     *
     * @param name shown in the audit log and in histories; by default the role and the start of the hash
     * @param clusters none means all
     * @throws InvalidInputException if a name is not valid
     * @throws StartupException if the file cannot be written, or is no tokens file
     */
    public static String add(Path file, @Nullable String name, Role role, List<String> clusters) {
        return add(file, name, role, clusters, null);
    }

    /** The same for a token that may expire. */
    public static String add(
            Path file, @Nullable String name, Role role, List<String> clusters, @Nullable Instant expiresAt) {
        byte[] random = new byte[TOKEN_BYTES];
        RANDOM.nextBytes(random);
        String token = "berth_" + Base64.getUrlEncoder().withoutPadding().encodeToString(random);
        String hash = Names.sha256(token);
        Caller caller = new Caller(
                name == null ? role + "-" + hash.substring(0, 8) : Names.require(name, "The token's name"),
                role,
                clusters.stream()
                        .map(cluster -> Names.require(cluster, "The cluster"))
                        .distinct()
                        .toList());
        try {
            append(file, TokenList.line(new TokenEntry(caller, hash, expiresAt)));
        } catch (IOException e) {
            throw new StartupException("Cannot write the tokens file " + file + ": " + cause(e)
                    + ". Name a file that this user may write, in a folder that exists.");
        }
        return token;
    }

    /** By name. */
    public static List<TokenEntry> list(Path file) {
        try {
            return TokenList.parse(read(file)).byHash().values().stream()
                    .sorted(Comparator.comparing(token -> token.caller().name()))
                    .toList();
        } catch (IOException e) {
            throw new StartupException("Cannot read the tokens file " + file + ": " + cause(e) + ".");
        }
    }

    /** Turns the lines of all tokens of that name into comments, and counts them. */
    public static synchronized int revoke(Path file, String name) {
        List<TokenEntry> named = list(file).stream()
                .filter(token -> token.caller().name().equals(name))
                .toList();
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
            // One byte of each line changes in place, so no reader sees half a file, and no new token is lost.
            String bytes = Files.readString(file, ISO_8859_1).toLowerCase(Locale.ROOT);
            for (TokenEntry token : named) {
                Matcher line = Pattern.compile("(?m)^[^#\\r\\nv]*(v)[^#\\r\\n]*" + token.hash())
                        .matcher(bytes);
                while (line.find()) {
                    channel.write(ByteBuffer.wrap(new byte[] {'#'}), line.start(1));
                }
            }
            channel.force(true);
        } catch (IOException e) {
            throw new StartupException("Cannot write the tokens file " + file + ": " + cause(e) + ".");
        }
        if (!Collections.disjoint(list(file), named)) {
            throw new StartupException("Token " + name + " is still in " + file + ". Delete its line by hand.");
        }
        return named.size();
    }

    static List<String> read(Path file) throws IOException {
        return TextFiles.lines(file, LARGEST_BYTES);
    }

    static String cause(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        return e instanceof AccessDeniedException ? "permission denied" : String.valueOf(e.getMessage());
    }

    /** Synchronized because a file lock keeps out other processes, but not other threads. */
    private static synchronized void append(Path file, String line) throws IOException {
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
        try (FileChannel channel = FileChannel.open(file, Set.of(CREATE, READ, WRITE), ownerOnly)) {
            // Read before locking: closing any descriptor of a file releases this process's lock on it.
            TokenList.parse(read(file)).requireValid(file);
            channel.lock();
            channel.position(Math.max(0, channel.size() - 1));
            int lastByte = Channels.newInputStream(channel).read();
            String prefix = lastByte < 0 ? TokenList.HEADING : lastByte == '\n' ? "" : "\n";
            Channels.newOutputStream(channel).write((prefix + line).getBytes(UTF_8));
            channel.force(true);
        }
    }
}
