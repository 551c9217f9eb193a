package berth.api.http;

import berth.api.ApiSettings;
import com.codahale.metrics.MetricRegistry;
import io.dropwizard.jetty.HttpConnectorFactory;
import io.dropwizard.util.Duration;
import java.util.Optional;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** Builds the API's one port. */
final class Connectors {
    private Connectors() {}

    static ServerConnector build(Server server, ApiSettings settings, Limits limits) {
        HttpConnectorFactory factory = new HttpConnectorFactory();
        factory.setBindHost(settings.listen().getAddress().getHostAddress());
        factory.setPort(settings.listen().getPort());
        factory.setAcceptorThreads(Optional.of(1));
        factory.setIdleTimeout(Duration.milliseconds(limits.idleTimeout().toMillis()));
        // Names may have square brackets, and most clients send them as they are.
        factory.setUriCompliance(UriCompliance.DEFAULT.with("berth", UriCompliance.Violation.ILLEGAL_PATH_CHARACTERS));
        ServerConnector connector = (ServerConnector) factory.build(server, new MetricRegistry(), "api", null);

        if (settings.tlsCert() != null && settings.tlsKey() != null) {
            SslContextFactory.Server tls = new SslContextFactory.Server();
            tls.setKeyStore(PemIdentity.load(settings.tlsCert(), settings.tlsKey()));
            tls.setKeyStorePassword(PemIdentity.PASSWORD);
            tls.setIncludeProtocols("TLSv1.3", "TLSv1.2");
            SslConnectionFactory encryption = new SslConnectionFactory(tls, connector.getDefaultProtocol());
            // Jetty's addition would refuse any Host that the certificate does not name, a health check's for one.
            encryption.setEnsureSecureRequestCustomizer(false);
            connector.addFirstConnectionFactory(encryption);
        }
        return connector;
    }
}
