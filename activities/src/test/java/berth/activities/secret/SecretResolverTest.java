package berth.activities.secret;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.io.SecretKeys;
import berth.model.problem.Refusal;
import berth.model.secret.Credentials;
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
    void secretsAreStruckInTheSpellingsThatDriversEcho(String text, String redacted) {
        assertThat(new ResolvedSecrets(Map.of("k", "a \"b\" c"), List.of("user=me,password=x,y")).redact(text))
                .isEqualTo(redacted);
    }
}
