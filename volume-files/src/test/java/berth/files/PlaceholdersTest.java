package berth.files;

import static berth.files.ReadResult.read;
import static berth.files.ReadResult.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlaceholdersTest {
    private static String volume(String section, String value) {
        return "id = \"db\"\nplugin_id = \"san\" # ${comment}\n" + section + " { a = \"" + value + "\" }\n";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "${disk}",
                "db-{{ env }}",
                "{% raw %}",
                "<%= id %>",
                "[[ .id ]]",
                "%VOLID%",
                "db-$ZONE",
                "$zone",
                "$(ID)",
                "<cluster-id>",
                "{account}#x",
                "__NAME__",
                "efs:[Filesystem ID]"
            })
    void anUnfilledValueIsRefusedUnlessItIsLiteral(String value) {
        String file = volume("parameters", value);
        assertThat(refusal(file)).startsWith("a:3: \"a\" has an unfilled template placeholder");
        assertThat(read(null, true, new String[] {file})
                        .only()
                        .at("/parameters/a")
                        .asText())
                .isEqualTo(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"//nas/share$", "a%2Fb%C3%A9c", "[fe80::1]:2049", "disk[0]", "50%", "a<b", "{}"})
    void ordinaryValuesPass(String value) {
        assertThat(read(volume("parameters", value)).only().at("/parameters/a").asText())
                .isEqualTo(value);
    }

    @Test
    void aPasswordMayHaveOddCharactersButNotBeAPlaceholder() {
        assertThat(read(volume("secrets", "x$ABC<d>%efg%"))
                        .only()
                        .at("/secrets/a")
                        .asText())
                .isEqualTo("x$ABC<d>%efg%");
        assertThat(refusal(volume("secrets", "$PASSWORD")))
                .contains("placeholder")
                .doesNotContain("PASSWORD");
    }

    @Test
    void aTemplateThatDoesNotParseIsStillCalledOne() {
        assertThat(refusal(SampleFiles.CLAIM.replace("cache", "{{ .Values.name }}")))
                .startsWith("a:4: The file is an unfilled template");
        assertThat(refusal("{{- if .Values.enabled }}\n" + SampleFiles.CLAIM + "{{- end }}"))
                .startsWith("a:1: The file is an unfilled template");
        assertThat(refusal("type = \"csi\"\nid = ${id}\n")).startsWith("a:2: The file is an unfilled template");
    }
}
