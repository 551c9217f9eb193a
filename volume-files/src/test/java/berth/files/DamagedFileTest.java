package berth.files;

import static org.assertj.core.api.Assertions.assertThat;

import berth.files.syntax.VolumeFileException;
import berth.model.text.Names;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DamagedFileTest {
    private static final List<String> FILES = List.of(
            SampleFiles.NOMAD_HCL,
            SampleFiles.NOMAD_JSON,
            SampleFiles.BERTH_YAML,
            SampleFiles.PERSISTENT_VOLUME + "---\n" + SampleFiles.CLAIM + "---\n" + SampleFiles.STORAGE_CLASS);
    private static final String DEBRIS = "{}[]\"'\\:,=#*&!|<>-%$?@/ \t\n\u0007\u0085\u00a0é0xU";

    @Test
    void anyDamageEndsInVolumesOrInAMessageThatNamesTheFile() {
        Random random = new Random(4);
        int refused = 0;
        for (int i = 0; i < 8_000; i++) {
            String file = damage(FILES.get(i % FILES.size()), random);
            try {
                assertThat(ReadResult.read(file).ids()).as(file).isNotEmpty().allMatch(Names::isValid);
            } catch (VolumeFileException e) {
                refused++;
                assertThat(e.getMessage())
                        .as(file)
                        .matches("(?s)a(:[1-9]\\d*)?: .+")
                        .doesNotContain("password=hunter2", "s3cr");
            }
        }
        assertThat(refused).isBetween(1_000, 7_900);
    }

    private static String damage(String file, Random random) {
        StringBuilder text = new StringBuilder(file);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length() + 1);
            switch (random.nextInt(8)) {
                case 0 -> text.setLength(at);
                case 1, 2 -> text.delete(at, at + 1 + random.nextInt(12));
                default -> text.insert(at, DEBRIS.charAt(random.nextInt(DEBRIS.length())));
            }
        }
        return text.toString();
    }
}
