package berth.client.rest;

import berth.model.rest.cluster.ClusterJson;
import berth.model.rest.cluster.NodeJson;
import berth.model.rest.cluster.OwnerJson;
import berth.model.rest.cluster.PluginJson;
import berth.model.rest.cluster.PluginSettingsJson;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.ClassJson;
import berth.model.rest.volume.ScheduleJson;
import berth.model.rest.volume.SnapshotJson;
import berth.model.rest.volume.VolumeJson;
import berth.model.text.Names;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A path and query of the REST API, with the record that it answers or lists. Names are checked and everything is
 * escaped, so no input can reach another route.
 */
public final class ApiRoute<T> {
    private final boolean inCluster;
    private final String path;
    private final String query;
    private final Class<T> answerType;

    private ApiRoute(boolean inCluster, String path, String query, Class<T> answerType) {
        this.inCluster = inCluster;
        this.path = path;
        this.query = query;
        this.answerType = answerType;
    }

    public static ApiRoute<ClusterJson> clusters() {
        return new ApiRoute<>(false, "/v1/clusters", "", ClusterJson.class);
    }

    public static ApiRoute<ClusterJson> cluster() {
        return new ApiRoute<>(true, "", "", ClusterJson.class);
    }

    public static ApiRoute<VolumeJson> volumes() {
        return inCluster("volumes", VolumeJson.class);
    }

    public static ApiRoute<VolumeJson> volume(String name) {
        return volumes().named(name, "Volume");
    }

    public static ApiRoute<AttachmentJson> attachments() {
        return inCluster("attachments", AttachmentJson.class);
    }

    public static ApiRoute<AttachmentJson> attachment(String volume, String name) {
        return volume(volume).then("attachments", AttachmentJson.class).named(name, "Attachment");
    }

    public static ApiRoute<NodeJson> nodes() {
        return inCluster("nodes", NodeJson.class);
    }

    public static ApiRoute<NodeJson> node(String name) {
        return nodes().named(name, "Node");
    }

    public static ApiRoute<PluginJson> plugins() {
        return inCluster("plugins", PluginJson.class);
    }

    public static ApiRoute<PluginJson> plugin(String name) {
        return plugins().named(name, "Plugin");
    }

    public static ApiRoute<PluginSettingsJson> pluginSettings(String name) {
        return plugin(name).then("settings", PluginSettingsJson.class);
    }

    public static ApiRoute<ClassJson> classes() {
        return inCluster("classes", ClassJson.class);
    }

    public static ApiRoute<ClassJson> volumeClass(String name) {
        return classes().named(name, "Class");
    }

    public static ApiRoute<SnapshotJson> snapshots() {
        return inCluster("snapshots", SnapshotJson.class);
    }

    public static ApiRoute<SnapshotJson> snapshot(String name) {
        return snapshots().named(name, "Snapshot");
    }

    public static ApiRoute<ScheduleJson> schedules() {
        return inCluster("schedules", ScheduleJson.class);
    }

    public static ApiRoute<ScheduleJson> schedule(String name) {
        return schedules().named(name, "Schedule");
    }

    public static ApiRoute<OwnerJson> owners() {
        return inCluster("owners", OwnerJson.class);
    }

    public static ApiRoute<OwnerJson> owner(String name) {
        return owners().named(name, "Owner");
    }

    /** A route directly under the cluster, such as {@code gc}. */
    public static <T> ApiRoute<T> inCluster(String path, Class<T> answerType) {
        return new ApiRoute<>(true, "/" + path, "", answerType);
    }

    /** A route under this one, such as a volume's {@code timeline}. */
    public <U> ApiRoute<U> then(String segment, Class<U> itsAnswerType) {
        return new ApiRoute<>(inCluster, path + "/" + escape(segment), query, itsAnswerType);
    }

    /** A route under this one that answers the same record, such as a node's {@code drain}. */
    public ApiRoute<T> then(String segment) {
        return then(segment, answerType);
    }

    /** Adds a query parameter, unless its value is null. */
    public ApiRoute<T> with(String name, @Nullable String value) {
        if (value == null) {
            return this;
        }
        return new ApiRoute<>(
                inCluster, path, query + (query.isEmpty() ? "?" : "&") + name + "=" + escape(value), answerType);
    }

    /** Adds {@code name=KEY=VALUE} for each pair. */
    public ApiRoute<T> withPairs(String name, Map<String, String> pairs) {
        ApiRoute<T> longer = this;
        for (Map.Entry<String, String> pair : pairs.entrySet()) {
            longer = longer.with(name, pair.getKey() + "=" + pair.getValue());
        }
        return longer;
    }

    /** Adds {@code name=true} if {@code set}. */
    public ApiRoute<T> withFlag(String name, boolean set) {
        return set ? with(name, "true") : this;
    }

    Class<T> answerType() {
        return answerType;
    }

    String in(String cluster) {
        return (inCluster ? "/v1/clusters/" + escape(cluster) : "") + path + query;
    }

    private ApiRoute<T> named(String name, String noun) {
        return then(Names.require(name, noun));
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
