package berth.api.server;

import berth.io.StartupException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where the API listens, and whom it lets in.
 *
 * @param listen port 0 picks a free one; must be a loopback address unless there is a tokens file
 * @param tokensFile without it, every caller is an admin
 * @param tlsCert a PEM certificate chain, the server's own first; with {@code tlsKey} it turns on HTTPS
 */
public record ApiSettings(
        InetSocketAddress listen,
        @Nullable Path tokensFile,
        @Nullable Path tlsCert,
        @Nullable Path tlsKey) {

    public ApiSettings {
        if (listen.isUnresolved()) {
            listen = new InetSocketAddress(listen.getHostString(), listen.getPort());
        }
        if (listen.isUnresolved()) {
            throw new StartupException("Cannot listen on " + listen.getHostString()
                    + ": no such host. Give --listen an address of this machine.");
        }
        if (tokensFile == null && !listen.getAddress().isLoopbackAddress()) {
            throw new StartupException("Will not listen on " + listen.getHostString()
                    + " without access control. Listen on loopback, or make a token with `berth token create` and"
                    + " pass --tokens-file.");
        }
        if ((tlsCert == null) != (tlsKey == null)) {
            throw new StartupException("HTTPS needs both --tls-cert and --tls-key. Give both, or neither.");
        }
    }
}
