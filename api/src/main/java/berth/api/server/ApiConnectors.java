package berth.api.server;

import io.dropwizard.jetty.HttpConnectorFactory;
import io.dropwizard.jetty.HttpsConnectorFactory;
import io.dropwizard.util.Duration;
import java.security.KeyStore;
import java.util.List;
import java.util.Optional;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** Configures the API's one port, for HTTP or HTTPS. */
final class ApiConnectors {
    private ApiConnectors() {}

    static HttpConnectorFactory of(ApiSettings settings, ServerLimits limits) {
        HttpConnectorFactory factory = settings.tlsCert() == null || settings.tlsKey() == null
                ? new HttpConnectorFactory()
                : https(PemKeyStore.load(settings.tlsCert(), settings.tlsKey()));
        factory.setBindHost(settings.listen().getAddress().getHostAddress());
        factory.setPort(settings.listen().getPort());
        factory.setAcceptorThreads(Optional.of(1));
        factory.setIdleTimeout(Duration.milliseconds(limits.idleTimeout().toMillis()));
        // Names may have square brackets, and most clients send them as they are.
        factory.setUriCompliance(UriCompliance.DEFAULT.with("berth", UriCompliance.Violation.ILLEGAL_PATH_CHARACTERS));
        return factory;
    }

    private static HttpsConnectorFactory https(KeyStore identity) {
        HttpsConnectorFactory factory = new HttpsConnectorFactory() {
            @Override
            protected SslContextFactory.Server configureSslContextFactory(SslContextFactory tls) {
                tls.setKeyStore(identity);
                return super.configureSslContextFactory(tls);
            }
        };
        factory.setKeyStorePassword(PemKeyStore.PASSWORD);
        factory.setSupportedProtocols(List.of("TLSv1.3", "TLSv1.2"));
        // The check would refuse any Host that the certificate does not name, such as a health check's.
        factory.setDisableSniHostCheck(true);
        return factory;
    }
}
