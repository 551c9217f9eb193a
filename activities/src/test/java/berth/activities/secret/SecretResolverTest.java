package berth.activities.secret;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.io.SecretKeys;
import berth.model.problem.Refusal;
import berth.model.secret.Credentials;
import berth.model.secret.MountFlag;
import berth.model.spec.MountOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretResolverTest {
    @TempDir
    Path folder;

    @Test
    void aFolderIsReadAfreshAsPeopleAndKubernetesWriteIt() throws IOException {
        Path ceph = Files.createDirectories(folder.resolve("ceph/..data")).getParent();
        Files.writeString(ceph.resolve("userKey"), "\uFEFFline one\nline two\r\n");
        Files.writeString(ceph.resolve(".userKey.swp"), "junk");
        SecretResolver resolver = new SecretResolver(SecretKeys.none(), folder);
        Credentials byName = new Credentials("ceph", Map.of());
        assertThat(resolver.resolve(byName, MountOptions.NONE).secrets())
                .isEqualTo(Map.of("userKey", "line one\nline two"));
        Files.writeString(ceph.resolve("userKey"), "two newlines\n\n");
        assertThat(resolver.resolve(byName, MountOptions.NONE).secrets())
                .isEqualTo(Map.of("userKey", "two newlines\n"));
    }

    @Test
    void aMissingFolderFailsOnlyTheCallsThatSendSecrets() {
        SecretResolver resolver = new SecretResolver(SecretKeys.none(), folder);
        Credentials byName = new Credentials("typo", Map.of());
        assertThatThrownBy(() -> resolver.resolve(byName, MountOptions.NONE))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("secretsRef typo");
        assertThat(resolver.resolveReadable(byName, MountOptions.NONE).secrets())
                .isEmpty();
    }

    @Test
    void aSecretThatIsTooLargeOrNoTextIsRefusedWithoutBeingShown() throws IOException {
        Path key = Files.createDirectories(folder.resolve("ceph")).resolve("userKey");
        SecretResolver resolver = new SecretResolver(SecretKeys.none(), folder);
        Credentials byName = new Credentials("ceph", Map.of());

        Files.writeString(key, "s".repeat(64 * 1024));
        assertThat(resolver.resolve(byName, MountOptions.NONE).secrets().get("userKey"))
                .hasSize(64 * 1024);
        Files.writeString(key, "s".repeat(64 * 1024 + 1));
        assertThatThrownBy(() -> resolver.resolve(byName, MountOptions.NONE))
                .hasMessageContaining("64KiB each at most")
                .hasMessageNotContaining("ssss");
        Files.write(key, new byte[] {'s', (byte) 0xff});
        assertThatThrownBy(() -> resolver.resolve(byName, MountOptions.NONE))
                .hasMessageContaining("cannot be read (MalformedInputException)");
    }

    @Test
    void sealedValuesAreOpenedAndWinOverTheFolder() throws IOException {
        SecretKeys keys = SecretKeys.load(Files.writeString(folder.resolve("key"), SecretKeys.newKey()));
        Files.writeString(Files.createDirectories(folder.resolve("ceph")).resolve("userKey"), "from the folder");
        Credentials both = new Credentials("ceph", Map.of("userKey", keys.seal("inline")));
        MountOptions mount =
                MountOptions.NONE.withFlags(List.of(new MountFlag("password=***", keys.seal("password=x"))));

        ResolvedSecrets resolved = new SecretResolver(keys, folder).resolve(both, mount);

        assertThat(resolved)
                .isEqualTo(new ResolvedSecrets(Map.of("userKey", "inline"), List.of("password=x")))
                .hasToString("secrets [userKey]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "login with a \"b\" c failed|login with *** failed",
                "bad {\"k\":\"a \\\"b\\\" c\"}|bad {\"k\":\"***\"}",
                "GET /?k=a+%22b%22+c|GET /?k=***",
                "Basic YSAiYiIgYw==|Basic ***==",
                "mount -o user=me,password=x,y failed|mount -o user=me,password=*** failed",
                "was password=former, rw|was password=***, rw"
            })
    void secretsAreRedactedInTheEncodingsThatDriversEcho(String text, String redacted) {
        assertThat(new ResolvedSecrets(Map.of("k", "a \"b\" c"), List.of("user=me,password=x,y")).redact(text))
                .isEqualTo(redacted);
    }
}
