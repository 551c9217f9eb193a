package berth.api.pages;

import static org.assertj.core.api.Assertions.assertThat;

import berth.api.ApiServer;
import berth.api.auth.Role;
import berth.api.auth.TokensFile;
import berth.api.resources.StatusResource;
import berth.api.service.status.ClusterStatus;
import berth.api.testing.SampleViews;
import berth.api.testing.TestServers;
import berth.api.testing.UnconnectedApi;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The console in a real browser, over the API's own resources. Screenshots are left in {@code target/screenshots}. */
class PagesTest {
    /** Each page, and what it shows once it has loaded. */
    private static final Map<String, String> PAGES = new TreeMap<>(Map.of(
            "default",
            "default has",
            "default/volumes",
            "scratch-1",
            "default/volumes/orders-db",
            "hourly-orders-db-0900",
            "default/nodes/n2",
            "10 GiB",
            "default/plugins/ebs",
            "ebs.csi.example",
            "staging",
            "staging is well",
            "staging/volumes/scratch-1",
            "Nobody holds it",
            "staging/nodes/n1",
            "It holds no volume",
            "staging/plugins/nfs",
            "nfs.csi.example"));

    private static Browser browser;

    private final SampleClusters clusters = new SampleClusters();
    private ApiServer server;
    private Relay relay;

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

    @AfterEach
    void leave() {
        browser.get("about:blank");
        browser.manage().logs().get("browser");
        browser.emulate(1280, "light");
        if (server != null) {
            relay.close();
            server.close();
        }
    }

    @Test
    void theFirstPageListsEveryProblemAndKeepsMessagesAsText() throws IOException {
        open(null, "");

        browser.awaitText("h1", "default has 8 problems");
        assertThat(browser.texts(".problems strong"))
                .containsExactly(
                        "schedule hourly",
                        "volume orders-db",
                        "volume scratch-251",
                        "node n2",
                        "volume logs[0]",
                        "volume scratch-250",
                        "snapshot hourly-orders-db-1100",
                        "volume assets");
        assertThat(browser.texts(".problems .badge"))
                .containsExactly(
                        "schedule late",
                        "attachment stuck",
                        "volume terminated",
                        "node unreachable",
                        "attachment failed",
                        "volume stuck",
                        "snapshot stuck",
                        "volume full");
        assertThat(browser.texts(".problems li").get(1))
                .contains(SampleViews.DRIVER_MESSAGE, "berth explain orders-db")
                .containsPattern("for 1. min, next try in 2. min");
        assertThat(browser.texts(".problems code"))
                .contains(
                        "berth explain 'logs[0]'",
                        "berth volume recover scratch-251",
                        "berth volume grow assets --size 16GiB");
        assertThat(browser.texts("img")).isEmpty();
        assertThat(browser.manage().logs().get("browser")).isEmpty();
    }

    @Test
    void aNodeCountsOnlyWhatItHoldsNow() throws IOException {
        open(null, "#cluster=staging");

        browser.awaitText("#nodes tbody", "n1 ready 0");
    }

    @Test
    void aVolumesPageShowsItsSequenceItsCallsAndItsQueue() throws IOException {
        open(null, "");
        browser.awaitText(".problems", "orders-db");
        browser.one("a[href$='volumes/orders-db']").click();

        browser.awaitText("#snapshots", "hourly-orders-db-0900");
        assertThat(browser.texts("#sequence li"))
                .containsExactly("Created done", "Controller published done", "Staged failing", "Published not done");
        assertThat(browser.texts(".request").get(0))
                .startsWith("Asked to detach pg on n2 by deploy")
                .contains("INTERNAL: " + SampleViews.DRIVER_MESSAGE);
        assertThat(browser.texts(".request").get(1))
                .contains("ControllerPublishVolume 2.4 s", "NodeStageVolume, NodePublishVolume 610 ms");
        assertThat(browser.one(".title .trace").getDomAttribute("href"))
                .startsWith("https://ops.example/temporal/namespaces/prod/workflows/")
                .endsWith("orders-db");
        assertThat(browser.texts("main").get(0)).contains("password=***").doesNotContain("v1:sealed");

        go("default/volumes/assets");
        browser.awaitText("#attachments", "standby n2 queued");
        browser.awaitText("#settings", "94%");
        go("default/volumes/gone");
        browser.awaitText("#notice", "has no volume gone");
        assertThat(browser.texts("#settings")).isEmpty();
    }

    @Test
    void aSearchCoversAllVolumesAndItsAddressCanBeShared() throws IOException {
        open(null, "#/default/volumes");
        browser.awaitText("#matches", "303 volumes");
        assertThat(browser.texts("#volumes td:first-child")).hasSize(100).doesNotContain("scratch-299");

        browser.one("#text").sendKeys("CH-299");
        browser.awaitText("#matches", "1 volume found");
        browser.navigate().refresh();
        browser.awaitText("#volumes", "scratch-299");
        assertThat(browser.one("#text").getDomProperty("value")).isEqualTo("CH-299");

        Map.of(
                        "text=tier%3Ddb",
                        List.of("orders-db"),
                        "node=n2",
                        List.of("assets", "orders-db"),
                        "state=deleting",
                        List.of("scratch-250"),
                        "state=troubled&text=scratch",
                        List.of("scratch-250", "scratch-251"))
                .forEach((query, found) -> {
                    go("default/volumes?" + query);
                    Awaitility.await()
                            .untilAsserted(() -> assertThat(browser.texts("#volumes td:first-child"))
                                    .isEqualTo(found));
                });
    }

    @Test
    void oneClustersDataNeverShowsUnderAnothersName() throws IOException {
        open(null, "");
        browser.awaitText(".problems", "orders-db");

        relay.hangs = path -> path.contains("/staging/");
        browser.one("#cluster").sendKeys("staging");
        browser.awaitText("h1", "staging");
        assertThat(browser.texts(".problems, #nodes, #verdict")).isEmpty();
        browser.awaitText("#notice", "does not answer");
        assertThat(browser.texts(".problems, #nodes, #verdict")).isEmpty();
    }

    @Test
    void whileTheApiHangsOrFailsNothingIsWellAndAfterwardsItIsCurrent() throws IOException {
        open(null, "#/staging");
        browser.awaitText("#verdict", "Well");

        relay.hangs = path -> true;
        browser.awaitText("#notice", "What is shown is not current");
        assertThat(browser.texts("#verdict, h1")).containsExactly("Unknown", "It is not known whether staging is well");
        assertThat(browser.seriousFaults()).isEqualTo(List.of());
        // The requests that hang never end, so only a new one can bring this.
        relay.hangs = path -> false;
        browser.awaitText("#verdict", "Well");

        clusters.temporalAway = true;
        browser.awaitText("#notice", "Temporal does not answer.");
        assertThat(browser.texts("#nodes td:first-child")).containsExactly("n1");
    }

    @Test
    void theFocusStaysOnALinkWhoseListChanges() throws IOException {
        open(null, "");
        browser.awaitText(".problems", "node n2");
        browser.one(".problems a[href$='scratch-250']").sendKeys(Keys.TAB, Keys.chord(Keys.SHIFT, Keys.TAB));
        String focused = browser.switchTo().activeElement().getAccessibleName();

        clusters.nodeLost = false;
        browser.awaitText("h1", "7 problems");

        assertThat(browser.switchTo().activeElement().getAccessibleName())
                .contains("scratch-250")
                .isEqualTo(focused);
    }

    @Test
    void everyPageFitsAPhoneAndPassesAxeInLightAndDark() throws IOException {
        open(null, "");
        for (Map.Entry<String, String> page : PAGES.entrySet()) {
            go(page.getKey());
            browser.awaitText("main", page.getValue());
            for (int width : List.of(1280, 375)) {
                // Contrast does not depend on the width, and axe is slow.
                browser.emulate(width, width == 375 ? "dark" : "light");
                browser.screenshot(page.getKey().replace('/', '-') + "-" + width);
                assertThat(browser.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
                        .as("%s fits %d", page.getKey(), width)
                        .isEqualTo(true);
                assertThat(browser.seriousFaults()).as(page.getKey()).isEqualTo(List.of());
            }
        }
    }

    @Test
    void withTokensEveryPageAsksForOne(@TempDir Path folder) throws IOException {
        String token = TokensFile.add(folder.resolve("tokens"), null, Role.READER, List.of());
        open(folder.resolve("tokens"), "#/default/volumes/orders-db");
        browser.awaitText("#sign-in", "needs a token");
        browser.one("#token").sendKeys("wrong", Keys.ENTER);
        browser.awaitText("#notice", "unknown or revoked");
        assertThat(browser.seriousFaults()).isEqualTo(List.of());

        browser.one("#token").sendKeys(" " + token, Keys.ENTER);
        browser.awaitText("#calls", "Asked to detach pg");
        browser.navigate().refresh();
        PAGES.forEach((page, text) -> {
            go(page);
            browser.awaitText("main", text);
        });
        assertThat(browser.getCurrentUrl()).doesNotContain(token);

        browser.one("#sign-out").click();
        browser.awaitText("#sign-in", "needs a token");
        assertThat(browser.texts("section, #cluster")).isEmpty();
    }

    @Test
    void theReferenceNeedsNoOtherHostWithOrWithoutASlash() throws IOException {
        try (UnconnectedApi api = new UnconnectedApi(null)) {
            for (String path : List.of("/docs", "/docs/")) {
                browser.get(api.uri() + path + "#/Attachments/attach");
                browser.awaitText("#operations-Attachments-attach", "The attachment's name.");
                assertThat(browser.manage().logs().get("browser")).isEmpty();
            }
        }
    }

    private void open(Path tokensFile, String fragment) throws IOException {
        server = TestServers.start(
                TestServers.settings(tokensFile),
                new SampleClusters.Listing(),
                new StatusResource(new ClusterStatus(clusters), SampleViews.TRACES),
                new PagesResource(List.of()));
        relay = new Relay(server.uri());
        browser.get(relay.address() + fragment);
    }

    private static void go(String page) {
        browser.executeScript("location.hash = arguments[0]", "#/" + page);
    }
}
