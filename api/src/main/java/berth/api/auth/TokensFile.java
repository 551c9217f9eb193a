package berth.api.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import berth.io.StartupException;
import berth.io.TextFiles;
import berth.model.text.Names;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes tokens. The file holds only their hashes; 256 random bits need no salt and no slow hash. */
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
            append(file, TokenList.line(caller, hash));
        } catch (IOException e) {
            throw new StartupException("Cannot write the tokens file " + file + ": " + cause(e)
                    + ". Name a file that this user may write, in a folder that exists.");
        }
        return token;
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
