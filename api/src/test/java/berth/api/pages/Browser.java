package berth.api.pages;

import berth.api.testing.RequiredTools;
import java.io.IOException;
import java.util.Map;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium that can reach nothing but loopback, and keeps its console for the test to read. */
final class Browser extends RemoteWebDriver {
    private final ChromeDriverService service;

    private Browser(ChromeDriverService service, ChromeOptions options) {
        super(service.getUrl(), options, false);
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
}
