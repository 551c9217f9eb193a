package berth.api.pages;

import static org.assertj.core.api.Assertions.assertThat;

import berth.api.testing.RequiredTools;
import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.remote.CommandInfo;
import org.openqa.selenium.remote.HttpCommandExecutor;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.remote.http.HttpMethod;

/** Headless Chromium that can reach nothing but loopback, and keeps its console for the test to read. */
final class Browser extends RemoteWebDriver {
    private final ChromeDriverService service;

    private Browser(ChromeDriverService service, ChromeOptions options) {
        super(
                new HttpCommandExecutor(
                        Map.of("devTools", new CommandInfo("/session/:sessionId/goog/cdp/execute", HttpMethod.POST)),
                        service.getUrl()),
                options);
        this.service = service;
    }

    @Override
    public void quit() {
        try (service) {
            super.quit();
        }
    }

    static Browser start() throws IOException {
        ChromeOptions options = new ChromeOptions()
                .setBinary(RequiredTools.require("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--window-size=1280,1000",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--no-first-run",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "WARNING"));
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(RequiredTools.require("chromedriver").toFile())
                .build();
        service.start();
        return new Browser(service, options);
    }

    WebElement one(String selector) {
        return findElement(By.cssSelector(selector));
    }

    /** Read in one step, since the page redraws itself. */
    @SuppressWarnings("unchecked")
    List<String> texts(String selector) {
        return (List<String>) executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText.replace(/\\s+/g, ' ').trim())",
                selector);
    }

    void awaitText(String selector, String text) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(
                        () -> assertThat(String.join("\n", texts(selector))).contains(text));
    }

    void emulate(int width, String colorScheme) {
        devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 860, "deviceScaleFactor", 1, "mobile", false));
        devTools(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colorScheme))));
    }

    /** Of the whole page, into {@code target/screenshots}. */
    void screenshot(String name) throws IOException {
        Object data = devTools("Page.captureScreenshot", Map.of("captureBeyondViewport", true))
                .get("data");
        Files.write(
                Files.createDirectories(Path.of("target", "screenshots")).resolve(name + ".png"),
                Base64.getDecoder().decode((String) data));
    }

    /** What axe-core finds that is serious or critical. */
    Object seriousFaults() throws IOException {
        if (!Boolean.TRUE.equals(executeScript("return 'axe' in window"))) {
            devTools(
                    "Runtime.evaluate",
                    Map.of(
                            "expression",
                            Resources.toString(Resources.getResource("axe.min.js"), StandardCharsets.UTF_8)));
        }
        return executeScript("""
   return axe.run({ resultTypes: ['violations'] }).then(({ violations }) => violations
     .filter(({ impact }) => ['serious', 'critical'].includes(impact))
     .map(({ id, nodes }) => `${id}: ${nodes[0].html}`))""");
    }

    private Map<?, ?> devTools(String command, Map<String, ?> parameters) {
        return (Map<?, ?>) execute("devTools", Map.of("cmd", command, "params", parameters))
                .getValue();
    }
}
