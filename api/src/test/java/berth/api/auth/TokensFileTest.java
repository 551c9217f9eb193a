package berth.api.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import berth.io.StartupException;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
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

        assertThat(TokensFile.list(file))
                .containsExactly(
                        new TokenEntry(new Caller("ci", Role.USER, List.of("a", "b")), HASH, null),
                        new TokenEntry(new Caller("ops", Role.READER, List.of("a")), Names.sha256(token), null));
        assertThat(TokensFile.revoke(file, "ci")).isOne();
        assertThat(TokensFile.list(file)).extracting(TokenEntry::hash).containsExactly(Names.sha256(token));
    }

    @Test
    void revokingANameEndsAllItsTokensAndNoOther() throws IOException {
        Instant expiry = Instant.parse("2030-01-31T00:00:00Z");
        TokensFile.add(file, "ci", Role.USER, List.of());
        TokensFile.add(file, "ci", Role.USER, List.of(), expiry);
        TokensFile.add(file, "ci2", Role.USER, List.of(), expiry);

        assertThat(TokensFile.revoke(file, "ci")).isEqualTo(2);

        assertThat(TokensFile.revoke(file, "ci")).isZero();
        assertThat(TokenList.parse(TokensFile.read(file)).faults()).isEmpty();
        assertThat(TokensFile.list(file))
                .extracting(token -> token.caller().name(), TokenEntry::expiresAt)
                .containsExactly(tuple("ci2", expiry));
    }

    @Test
    void aFaultNamesItsLineAndNeverQuotesAPastedToken() {
        String good = "v1 ci user * sha256:" + HASH;
        TokenList list =
                TokenList.parse(List.of(good, "v1 ci user * berth_pasted", good.replace("user", "amdin"), good));

        assertThat(list.byHash()).containsOnlyKeys(HASH);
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
