package berth.client.rest;

import berth.model.text.Names;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A path and query of the REST API. Names are checked and all is escaped, so no input can reach another route. */
public final class Route {
    private final boolean inCluster;
    private final String path;
    private final String query;

    private Route(boolean inCluster, String path, String query) {
        this.inCluster = inCluster;
        this.path = path;
        this.query = query;
    }

    public static Route clusters() {
        return new Route(false, "/v1/clusters", "");
    }

    /** A route under the cluster, such as {@code of("volumes")}. */
    public static Route of(String segment) {
        return new Route(true, "", "").then(segment);
    }

    public static Route volume(String id) {
        return of("volumes").then(Names.require(id, "Volume"));
    }

    public static Route attachment(String volume, String name) {
        return volume(volume).then("attachments").then(Names.require(name, "Attachment"));
    }

    public static Route node(String name) {
        return of("nodes").then(Names.require(name, "Node"));
    }

    public static Route plugin(String name) {
        return of("plugins").then(Names.require(name, "Plugin"));
    }

    public static Route snapshot(String name) {
        return of("snapshots").then(Names.require(name, "Snapshot"));
    }

    public static Route owner(String name) {
        return of("owners").then(Names.require(name, "Owner"));
    }

    public Route then(String segment) {
        return new Route(inCluster, path + "/" + escape(Names.require(segment, "Path segment")), query);
    }

    /** Adds a query parameter, unless its value is null. */
    public Route with(String name, @Nullable String value) {
        if (value == null) {
            return this;
        }
        return new Route(inCluster, path, query + (query.isEmpty() ? "?" : "&") + name + "=" + escape(value));
    }

    /** Adds {@code name=true} if {@code set}. */
    public Route withFlag(String name, boolean set) {
        return set ? with(name, "true") : this;
    }

    String in(String cluster) {
        return (inCluster ? "/v1/clusters/" + escape(cluster) : "") + path + query;
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    @Override
    public String toString() {
        return path + query;
    }
}
