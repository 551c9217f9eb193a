package berth.api.pages;

import berth.api.testing.Tools;
import java.util.Map;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

final class Browser {
    private Browser() {}

    /** Headless Chromium that can reach nothing but loopback, and keeps its console for the test to read. */
    static ChromeDriver start() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Tools.require("chromium").toFile())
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
                .usingDriverExecutable(Tools.require("chromedriver").toFile())
                .build();
        return new ChromeDriver(service, options);
    }
}
