package berth.api.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.io.StartupException;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokensFileTest {
    private static final String HASH = Names.sha256("token");

    private Path file;

    @BeforeEach
    void name(@TempDir Path folder) {
        file = folder.resolve("tokens");
    }

    @Test
    void aNewFileIsPrivateAndHoldsOnlyTheHash() throws IOException {
        String token = TokensFile.add(file, null, Role.ADMIN, List.of());
        String hash = Names.sha256(token);

        assertThat(token).matches("berth_[\\w-]{43}");
        assertThat(Files.readString(file))
                .isEqualTo(TokenList.HEADING + "v1 admin-" + hash.substring(0, 8) + " admin * sha256:" + hash + "\n");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @Test
    void anEditedFileReadsLikeACleanOneAndCanBeAddedTo() throws IOException {
        Files.writeString(file, "\uFEFF# ours\r\n\r\n  V1\tci  User a, b SHA256:" + HASH.toUpperCase() + " # nightly");
        String token = TokensFile.add(file, "ops", Role.READER, List.of("a", "a"));

        assertThat(TokenList.parse(TokensFile.read(file)))
                .isEqualTo(new TokenList(
                        Map.of(
                                HASH,
                                new Caller("ci", Role.USER, List.of("a", "b")),
                                Names.sha256(token),
                                new Caller("ops", Role.READER, List.of("a"))),
                        List.of()));
    }

    @Test
    void aFaultNamesItsLineAndNeverQuotesAPastedToken() {
        String good = "v1 ci user * sha256:" + HASH;
        TokenList list =
                TokenList.parse(List.of(good, "v1 ci user * berth_pasted", good.replace("user", "amdin"), good));

        assertThat(list.callersByHash()).containsOnlyKeys(HASH);
        assertThat(list.faults())
                .satisfiesExactly(
                        fault -> assertThat(fault).startsWith("line 2").doesNotContain("pasted"),
                        fault -> assertThat(fault).startsWith("line 3").contains("Did you mean \"admin\"?"),
                        fault -> assertThat(fault).startsWith("line 4").contains("repeats"));
    }

    @Test
    void someOtherFileIsNeitherUsedNorAddedTo() throws IOException {
        Files.writeString(file, "listen: 127.0.0.1:7070\n");

        assertThatThrownBy(() -> new TokenAuthenticator(file))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining("line 1");
        assertThatThrownBy(() -> TokensFile.add(file, null, Role.USER, List.of()))
                .isInstanceOf(StartupException.class);
        assertThat(file).hasContent("listen: 127.0.0.1:7070\n");
    }

    @Test
    void badArgumentsMakeNoFile() {
        assertThatThrownBy(() -> TokensFile.add(file, "a b", Role.USER, List.of()))
                .isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> TokensFile.add(file, "a", Role.USER, List.of("*")))
                .isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> new TokenAuthenticator(file))
                .hasMessageContainingAll("no such file", "berth token create");
    }
}
