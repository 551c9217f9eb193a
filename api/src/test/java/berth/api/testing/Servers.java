package berth.api.testing;

import berth.api.ApiSettings;
import berth.api.http.HttpServer;
import berth.api.http.Limits;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;

public final class Servers {
    public static final InetSocketAddress ANY_PORT = new InetSocketAddress("127.0.0.1", 0);

    private Servers() {}

    /** {@code tokensFile} may be null. */
    public static ApiSettings settings(Path tokensFile) {
        return new ApiSettings(ANY_PORT, tokensFile, null, null);
    }

    public static HttpServer start(ApiSettings settings, Object... resources) {
        return HttpServer.start(settings, Limits.STANDARD, List.of(resources), new SimpleMeterRegistry());
    }
}
