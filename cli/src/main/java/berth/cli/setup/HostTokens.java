package berth.cli.setup;

import berth.api.auth.Role;
import berth.api.auth.TokensFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The tokens that setup makes. One whose file is there is kept, even if it has been revoked. */
final class HostTokens {
    private static final String HASHES = "tokens";

    private HostTokens() {}

    static void plan(String cluster, HostFiles files) throws IOException {
        boolean anew = files.read(HASHES).isEmpty();
        token("admin.token", "admin", "admin", List.of(), anew, files);
        token("backup.token", "backup", "admin", List.of(cluster), anew, files);
        token("client.token", "hosts", "user", List.of(cluster), anew, files);
        files.keep(HASHES, FileAccess.API);
    }

    private static void token(
            String file, String name, String role, List<String> clusters, boolean anew, HostFiles files)
            throws IOException {
        if (anew || files.read(file).isEmpty()) {
            // In a copy, since nothing may be written yet. It holds only hashes.
            Path hashes = Files.writeString(
                    Files.createTempFile("berth-", ".tokens"),
                    files.read(HASHES).orElse(""));
            try {
                String token = TokensFile.add(hashes, name, Role.parse(role), clusters);
                files.put(HASHES, HostFiles.text(hashes), FileAccess.API);
                files.put(file, token + "\n", FileAccess.ROOT);
            } finally {
                Files.delete(hashes);
            }
        }
        files.keep(file, FileAccess.ROOT);
    }
}
