package berth.api.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/**
 * A request as Jersey sees it: its verb, path and query. No header is left, so no Content-Type or Accept can change
 * or fail it. Whatever is special in a URI is escaped: brackets, which names may have and {@link java.net.URI} may
 * not, and semicolons, since JAX-RS would take {@code db;old} for {@code db}.
 */
final class NormalizedRequest extends Request.Wrapper {
    private static final Pattern UNSAFE = Pattern.compile("[^A-Za-z0-9._~/&=+,:@%-]|%(?![0-9A-Fa-f]{2})");
    private static final HexFormat ESCAPES = HexFormat.of().withPrefix("%").withUpperCase();

    private final HttpURI uri;

    NormalizedRequest(Request request) {
        super(request);
        HttpURI sent = request.getHttpURI();
        uri = HttpURI.build()
                .scheme("http")
                .host("localhost")
                .path(escape(sent.getPath()))
                .query(escape(sent.getQuery()))
                .asImmutable();
    }

    @Override
    public HttpURI getHttpURI() {
        return uri;
    }

    @Override
    public HttpFields getHeaders() {
        return HttpFields.EMPTY;
    }

    static @Nullable String escape(@Nullable String part) {
        return part == null
                ? null
                : UNSAFE.matcher(part)
                        .replaceAll(unsafe -> ESCAPES.formatHex(unsafe.group().getBytes(UTF_8)));
    }
}
