package berth.client.docker;

import org.eclipse.jetty.http.HostPortHttpField;
import org.eclipse.jetty.http.HttpCompliance;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.internal.HttpConnection;

/**
 * HTTP/1.1 that ignores the value of {@code Host}. A unix socket has no host name, so older Docker engines send an
 * empty one. Jetty refuses that, and has no setting to allow it.
 */
final class AnyHostConnectionFactory extends HttpConnectionFactory {
    private static final HostPortHttpField HOST = new HostPortHttpField("plugin");

    AnyHostConnectionFactory() {
        getHttpConfiguration().setSendServerVersion(false);
        getHttpConfiguration().setServerAuthority(HOST.getHostPort());
        getHttpConfiguration()
                .setHttpCompliance(
                        HttpCompliance.RFC7230.with("any host", HttpCompliance.Violation.UNSAFE_HOST_HEADER));
    }

    @Override
    public Connection newConnection(Connector connector, EndPoint endPoint) {
        HttpConnection connection = new HttpConnection(getHttpConfiguration(), connector, endPoint) {
            @Override
            protected RequestHandler newRequestHandler() {
                return new RequestHandler() {
                    @Override
                    public void parsedHeader(HttpField field) {
                        super.parsedHeader(field.getHeader() == HttpHeader.HOST ? HOST : field);
                    }
                };
            }
        };
        return configure(connection, connector, endPoint);
    }
}
