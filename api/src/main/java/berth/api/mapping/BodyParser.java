package berth.api.mapping;

import static berth.api.mapping.OptionalFields.ifPresent;

import berth.api.service.volume.GivenFields;
import berth.api.service.volume.SnapshotOperations;
import berth.api.service.volume.VolumeRequest;
import berth.model.csi.AccessMode;
import berth.model.csi.AccessType;
import berth.model.csi.Capability;
import berth.model.csi.Capacity;
import berth.model.csi.Segments;
import berth.model.csi.TopologyRequest;
import berth.model.id.ClassName;
import berth.model.id.ExternalSnapshotId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.PluginName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.rest.cluster.OwnerBody;
import berth.model.rest.volume.AttachmentBody;
import berth.model.rest.volume.CapabilityJson;
import berth.model.rest.volume.ClassJson;
import berth.model.rest.volume.OwnershipJson;
import berth.model.rest.volume.RevertBody;
import berth.model.rest.volume.SnapshotBody;
import berth.model.rest.volume.SourceJson;
import berth.model.rest.volume.TopologyJson;
import berth.model.rest.volume.VolumeBody;
import berth.model.secret.Credentials;
import berth.model.secret.SecretUse;
import berth.model.spec.AttachmentOptions;
import berth.model.spec.MountOptions;
import berth.model.spec.Source;
import berth.model.spec.TopDirectory;
import berth.model.spec.VolumeFields;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import berth.model.text.Kebab;
import berth.model.text.Names;
import com.google.common.base.Strings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a bound body into checked values. Each mistake is an {@link InvalidInputException} that names its field. */
public final class BodyParser {
    /** One more means "no change" to the kernel. */
    private static final long LARGEST_OWNER_ID = 0xFFFF_FFFEL;

    private BodyParser() {}

    public static VolumeRequest volume(VolumeBody body) {
        if (body.name() != null && body.name().isBlank()) {
            throw new InvalidInputException("name is empty. Leave it out, and berth picks one.");
        }
        if (body.className() == null) {
            required(body.plugin(), "plugin");
        }
        return new VolumeRequest(
                ifPresent(body.className(), ClassName::new),
                ifPresent(body.externalId(), id -> new ExternalVolumeId(RequestText.plain(id, "externalId"))),
                ifPresent(body.name(), name -> RequestText.word(name, "name")),
                ifPresent(body.source(), BodyParser::source),
                fields(body));
    }

    /** An answer has the class's name, and may be sent back. */
    public static GivenFields volumeClass(ClassName name, ClassJson body) {
        if (body.name() != null && !body.name().equals(name.value())) {
            throw new InvalidInputException(
                    "name is for one volume, and a class cannot have it. Leave it out, or set the plugin's volumeName.");
        }
        return fields(body.asVolume());
    }

    public static AttachmentOptions attachment(AttachmentBody body) {
        return new AttachmentOptions(
                new NodeId(name(body.node(), "node")),
                body.readOnly(),
                ifPresent(body.owner(), owner -> new OwnerName(name(owner, "owner"))),
                Boolean.TRUE.equals(body.queue()),
                ifPresent(body.timeout(), timeout -> Durations.parse(timeout, "timeout")),
                ifPresent(body.accessMode(), mode -> Kebab.parse(AccessMode.class, mode, "accessMode")),
                ifPresent(body.accessType(), type -> Kebab.parse(AccessType.class, type, "accessType")));
    }

    public static SnapshotOperations.Wanted snapshot(SnapshotBody body) {
        if (!Strings.isNullOrEmpty(body.volume()) || (body.plugin() == null && body.externalId() == null)) {
            return new SnapshotOperations.Taken(
                    new VolumeId(name(body.volume(), "volume")), RequestText.map(body.parameters(), "parameters"));
        }
        if (body.parameters() != null && !body.parameters().isEmpty()) {
            throw new InvalidInputException(
                    "parameters is for taking a snapshot of a volume. Leave it out to register one.");
        }
        return new SnapshotOperations.Registered(
                new PluginName(name(body.plugin(), "plugin")),
                new ExternalSnapshotId(RequestText.plain(required(body.externalId(), "externalId"), "externalId")),
                ifPresent(body.node(), node -> new NodeId(name(node, "node"))),
                new Credentials(body.secretsRef(), Map.of()));
    }

    public static SnapshotName snapshotOf(RevertBody body) {
        return new SnapshotName(name(body.snapshot(), "snapshot"));
    }

    public static @Nullable Duration leaseOf(OwnerBody body) {
        return ifPresent(body.lease(), lease -> Durations.parse(lease, "lease"));
    }

    private static GivenFields fields(VolumeBody body) {
        VolumeFields open = new VolumeFields(
                ifPresent(body.plugin(), PluginName::new),
                RequestText.map(body.context(), "context"),
                RequestText.map(body.parameters(), "parameters"),
                RequestText.map(body.mutableParameters(), "mutableParameters"),
                each(body.capabilities(), "capabilities", BodyParser::capability),
                new MountOptions(
                        RequestText.word(body.fsType(), "fsType"),
                        List.of(),
                        RequestText.word(body.mountGroup(), "mountGroup")),
                body.capacity() == null ? Capacity.ANY : capacity(body.capacity()),
                body.topology() == null ? TopologyRequest.NONE : topology(body.topology()),
                ifPresent(body.node(), node -> new NodeId(name(node, "node"))),
                ifPresent(body.ownership(), BodyParser::ownership),
                new Credentials(
                        body.secretsRef(), secretsRefs(RequestText.map(body.secretsRefs(), "secretsRefs")), Map.of()),
                RequestText.map(body.labels(), "labels"),
                body.isProtected(),
                ifPresent(body.autoGrow(), UpkeepMapping::autoGrow));
        return new GivenFields(
                open,
                ifPresent(
                        body.mountFlags(),
                        flags -> RequestText.small(each(flags, "mountFlags", RequestText::plain), "mountFlags")),
                ifPresent(body.secrets(), RequestText::secrets));
    }

    private static Map<String, String> secretsRefs(Map<String, String> given) {
        return RequestText.withKeysAmong(
                Stream.of(SecretUse.values()).map(SecretUse::key).toList(), given, "secretsRefs");
    }

    private static TopDirectory ownership(OwnershipJson json) {
        String mode = ifPresent(json.mode(), String::strip);
        if (mode != null && !mode.matches("0?[0-7]{3,4}")) {
            throw new InvalidInputException("ownership.mode " + InvalidInputException.quote(mode)
                    + " is no mode. Write it in octal, like \"0770\".");
        }
        return new TopDirectory(
                ifPresent(json.uid(), uid -> ownerId(uid, "ownership.uid")),
                ifPresent(json.gid(), gid -> ownerId(gid, "ownership.gid")),
                ifPresent(mode, octal -> Integer.parseInt(octal, 8)));
    }

    private static long ownerId(long id, String field) {
        if (id < 0 || id > LARGEST_OWNER_ID) {
            throw new InvalidInputException(
                    field + " is out of range. Use a number from 0 to " + LARGEST_OWNER_ID + ".");
        }
        return id;
    }

    private static Capability capability(CapabilityJson json, String field) {
        String mode = field + ".accessMode";
        return new Capability(
                Kebab.parse(AccessMode.class, required(json.accessMode(), mode), mode),
                json.accessType() == null
                        ? AccessType.MOUNT
                        : Kebab.parse(AccessType.class, json.accessType(), field + ".accessType"));
    }

    private static Capacity capacity(VolumeBody.Range range) {
        return new Capacity(Objects.requireNonNullElse(range.min(), 0L), Objects.requireNonNullElse(range.max(), 0L));
    }

    private static Source source(SourceJson json) {
        if (Stream.of(json.snapshot(), json.volume(), json.externalSnapshot(), json.externalVolume())
                        .filter(Objects::nonNull)
                        .count()
                != 1) {
            throw new InvalidInputException("source must have exactly one of snapshot, volume, externalSnapshot and"
                    + " externalVolume. For an empty volume, leave source out.");
        }
        String external = "source.externalVolume";
        return new Source(
                ifPresent(json.snapshot(), snapshot -> new SnapshotName(name(snapshot, "source.snapshot"))),
                ifPresent(json.volume(), volume -> new VolumeId(name(volume, "source.volume"))),
                ifPresent(
                        json.externalSnapshot(),
                        id -> new ExternalSnapshotId(RequestText.plain(id, "source.externalSnapshot"))),
                ifPresent(
                        json.externalVolume(),
                        id -> new ExternalVolumeId(Names.requireOpaque(RequestText.plain(id, external), external))));
    }

    private static TopologyRequest topology(TopologyJson json) {
        RequestText.small(json, "topology");
        return new TopologyRequest(
                segments(json.required(), "topology.required"), segments(json.preferred(), "topology.preferred"));
    }

    private static List<Segments> segments(@Nullable List<Map<String, String>> entries, String field) {
        if (entries != null && entries.stream().anyMatch(Map::isEmpty)) {
            throw new InvalidInputException(field + " has an empty entry. Write each like {\"zone\": \"a\"}.");
        }
        return each(entries, field, (entry, path) -> new Segments(RequestText.plainEntries(entry, path)));
    }

    private static String name(@Nullable String text, String field) {
        return Names.require(required(text, field), field);
    }

    /** Checked here and not by Jackson, which would report a misspelt required field as missing, with no suggestion. */
    private static String required(@Nullable String text, String field) {
        if (text == null) {
            throw new InvalidInputException(field + " is missing. Add it to the JSON body.");
        }
        return text;
    }

    /** Absent reads as empty. The parser is given each item and its path. */
    private static <T, R> List<R> each(@Nullable List<T> items, String field, BiFunction<T, String, R> parser) {
        return items == null
                ? List.of()
                : IntStream.range(0, items.size())
                        .mapToObj(i -> parser.apply(items.get(i), field + "[" + i + "]"))
                        .toList();
    }
}
