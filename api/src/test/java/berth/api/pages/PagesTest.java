package berth.api.pages;

import static org.assertj.core.api.Assertions.assertThat;

import berth.api.ApiServer;
import berth.api.auth.Role;
import berth.api.auth.TokensFile;
import berth.api.testing.SampleViews;
import berth.api.testing.TestServers;
import berth.api.testing.UnconnectedApi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;

/** The pages in a real browser. Screenshots are left in {@code target/}. */
class PagesTest {
    private static Browser browser;

    private final SampleCluster cluster = new SampleCluster();

    @BeforeAll
    static void startBrowser() throws IOException {
        browser = Browser.start();
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @BeforeEach
    void forgetTheLastPage() {
        browser.get("about:blank");
        browser.manage().logs().get("browser");
    }

    @Test
    void theStatusPagePutsTroubleFirstAndKeepsMessagesAsText() throws IOException {
        try (ApiServer server = serve(null)) {
            browser.get(server.uri().toString());
            awaitText("#attachments", "Plugin ebs on node n2 keeps failing");
            screenshot("status");

            assertThat(texts("section h2"))
                    .map(title -> title.split("\\P{Alpha}")[0])
                    .containsExactly("Stuck", "Nodes", "Plugins", "Volumes");
            assertThat(texts("#attachments strong")).containsExactly("logs[0]", "orders-db", "assets");
            assertThat(texts("#nodes strong")).containsExactly("n2", "n1");
            assertThat(one("#attachments a").getDomAttribute("href")).isEqualTo(SampleCluster.TRACE);
            assertThat(one("#attachments").getText()).contains(SampleViews.DRIVER_MESSAGE);
            assertThat(one("#nodes").getText()).contains(SampleViews.DRIVER_MESSAGE);
            assertThat(texts("img, #nodes a")).isEmpty();

            one("#volumes button").click();
            awaitText("#volumes h2", "103");
            one("#cluster").sendKeys("quiet");
            awaitText("#attachments", "Nothing is stuck.");
            assertThat(browser.manage().logs().get("browser")).isEmpty();

            cluster.temporalAway = true;
            browser.executeScript("location.hash = ''");
            awaitText("#notice", "Temporal does not answer.");
            assertThat(texts("#nodes strong")).containsExactly("n2", "n1");
        }
    }

    @Test
    void withTokensItAsksForOne(@TempDir Path folder) throws IOException {
        String token = TokensFile.add(folder.resolve("tokens"), null, Role.READER, List.of());
        try (ApiServer server = serve(folder.resolve("tokens"))) {
            browser.get(server.uri().toString());
            awaitText("#sign-in", "needs a token");
            one("#token").sendKeys("wrong", Keys.ENTER);
            awaitText("#notice", "unknown or revoked");
            screenshot("sign-in");

            one("#token").sendKeys(" " + token, Keys.ENTER);
            awaitText("#attachments", "orders-db");
            assertThat(browser.getCurrentUrl()).doesNotContain(token);
            browser.navigate().refresh();
            awaitText("#attachments", "orders-db");

            one("#sign-out").click();
            awaitText("#sign-in", "needs a token");
            assertThat(one("main").getText()).doesNotContain("orders-db");
        }
    }

    @Test
    void theReferenceNeedsNoOtherHost() throws IOException {
        try (UnconnectedApi api = new UnconnectedApi(null)) {
            browser.get(api.uri() + "/docs#/Attachments/attach");
            awaitText("#operations-Attachments-attach", "Needs the user role.");
            screenshot("reference");
            assertThat(browser.manage().logs().get("browser")).isEmpty();
        }
    }

    private ApiServer serve(Path tokensFile) {
        return TestServers.start(TestServers.settings(tokensFile), cluster, new PagesResource(List.of()));
    }

    private static WebElement one(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private static List<String> texts(String selector) {
        return browser.findElements(By.cssSelector(selector)).stream()
                .map(WebElement::getText)
                .toList();
    }

    private static void awaitText(String selector, String text) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(60))
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(one(selector).getText()).contains(text));
    }

    private static void screenshot(String name) throws IOException {
        Files.write(Path.of("target", name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
    }
}
