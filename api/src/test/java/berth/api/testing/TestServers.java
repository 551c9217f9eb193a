package berth.api.testing;

import berth.api.ApiConfiguration;
import berth.api.ApiServer;
import berth.api.RestBundle;
import berth.api.server.ApiSettings;
import berth.api.server.ServerLimits;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;

public final class TestServers {
    public static final InetSocketAddress ANY_PORT = new InetSocketAddress("127.0.0.1", 0);

    private TestServers() {}

    /** {@code tokensFile} may be null. */
    public static ApiSettings settings(Path tokensFile) {
        return new ApiSettings(ANY_PORT, tokensFile, null, null);
    }

    public static ApiServer start(ApiSettings settings, Object... resources) {
        return start(new ApiConfiguration(settings, ServerLimits.STANDARD, new SimpleMeterRegistry()), resources);
    }

    public static ApiServer start(ApiConfiguration configuration, Object... resources) {
        return ApiServer.start(configuration, new RestBundle(List.of(resources))::run);
    }
}
