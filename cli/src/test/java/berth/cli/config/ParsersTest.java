package berth.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParsersTest {
    @Test
    void aCommandIsSplitAtSpacesOutsideQuotesAndNothingIsExpanded() {
        assertThat(Parsers.words(" '/opt/my fence'  --user=\"a b\" $HOME;x '' ", "--fence-command"))
                .containsExactly("/opt/my fence", "--user=a b", "$HOME;x", "");
    }

    @ParameterizedTest
    @ValueSource(strings = {" ", "fence 'n1"})
    void anEmptyCommandOrAnOpenQuoteIsRefusedByItsFlag(String text) {
        assertThatThrownBy(() -> Parsers.words(text, "--fence-command")).hasMessageStartingWith("--fence-command");
    }
}
