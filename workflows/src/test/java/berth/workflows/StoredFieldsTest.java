package berth.workflows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import berth.model.csi.Capacity;
import berth.model.csi.Feature;
import berth.model.csi.Fingerprint;
import berth.model.csi.TopologyRequest;
import berth.model.id.ClusterId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.Id;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.secret.Credentials;
import berth.model.spec.MountOptions;
import berth.model.spec.VolumeSpec;
import berth.workflows.activity.ClusterActivities;
import berth.workflows.activity.ControllerActivities;
import berth.workflows.activity.FenceActivities;
import berth.workflows.activity.FreezeActivities;
import berth.workflows.activity.HostActivities;
import berth.workflows.activity.NodeActivities;
import berth.workflows.activity.StorageActivities;
import berth.workflows.cluster.ClusterWorkflow;
import berth.workflows.cluster.rules.ClusterState;
import berth.workflows.externalid.ExternalIdWorkflow;
import berth.workflows.freeze.FreezeWorkflow;
import berth.workflows.gc.AuditWorkflow;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.ClusterSettings;
import berth.workflows.info.ControllerInfo;
import berth.workflows.inquiry.Inquiries;
import berth.workflows.ledger.SavedClass;
import berth.workflows.ledger.SavedPlugin;
import berth.workflows.ledger.SavedSnapshot;
import berth.workflows.message.Message;
import berth.workflows.message.Stamp;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.owner.OwnerWorkflow;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.protocol.Payloads;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.step.StepProgress;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.request.DefineRequest;
import berth.workflows.volume.rules.Volume;
import berth.workflows.volumeclass.ClassWorkflow;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import java.io.IOException;
import java.io.StringReader;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Field and constant names are stored data. Reading is lenient, so a renamed one would be lost in silence: this
 * keeps a list of them all, to which lines are only ever added.
 */
class StoredFieldsTest {
    private static final Path FIRST_RELEASE = Path.of("src/test/resources/stored-fields.txt");
    private static final Path ADDED_SINCE = FIRST_RELEASE.resolveSibling("stored-fields-added.txt");
    /** A volume's schema is in its state as well, and is read from there. */
    private static final String NEVER_READ = "Volume.schema: int";

    private static final List<Class<?>> INTERFACES = List.of(
            VolumeWorkflow.class,
            NodeWorkflow.class,
            PluginWorkflow.class,
            ClusterWorkflow.class,
            OwnerWorkflow.class,
            ClassWorkflow.class,
            SnapshotWorkflow.class,
            ExternalIdWorkflow.class,
            AuditWorkflow.class,
            AuditWorkflow.Turn.class,
            Inquiries.Stats.class,
            Inquiries.Room.class,
            Inquiries.Foreign.class,
            Inquiries.Inventory.class,
            FreezeWorkflow.class,
            FreezeActivities.class,
            ControllerActivities.class,
            StorageActivities.class,
            NodeActivities.class,
            HostActivities.class,
            FenceActivities.class,
            ClusterActivities.class);

    private final SortedSet<String> names = new TreeSet<>();
    private final Set<JavaType> visited = new HashSet<>();
    private final Properties listedAs = new Properties();

    @BeforeEach
    void collectStoredNames() throws IOException {
        listedAs.load(new StringReader(Files.readString(FIRST_RELEASE.resolveSibling("listed-as.properties"))));
        for (Class<?> type : INTERFACES) {
            for (Method method : type.getMethods()) {
                names.add(type.getSimpleName() + "." + method.getName() + "()");
                Stream.concat(Stream.of(method.getGenericParameterTypes()), Stream.of(method.getGenericReturnType()))
                        .forEach(this::visit);
            }
        }
        Stream.of(StepFailure.class, StepProgress.class, SavedSnapshot.class, SavedClass.class, SavedPlugin.class)
                .forEach(this::visit);
        Stream.of(Message.class.getAnnotation(JsonSubTypes.class).value()).forEach(message -> visit(message.value()));
    }

    @Test
    void noStoredNameIsLostAndEveryNewOneIsListed() throws IOException {
        List<String> released = Files.readAllLines(FIRST_RELEASE);
        List<String> added =
                names.stream().filter(name -> !released.contains(name)).toList();
        Files.write(Path.of("target").resolve(ADDED_SINCE.getFileName()), added);

        assertThat(released)
                .filteredOn(name -> !names.contains(name))
                .as("names that were lost")
                .containsExactly(NEVER_READ);
        assertThat(Files.readAllLines(ADDED_SINCE))
                .as("%s; the current list is in target", ADDED_SINCE)
                .containsExactlyElementsOf(added);
    }

    @Test
    void anEnumOfTheFirstReleaseGainsNoConstantThatIsEverStored() throws IOException {
        List<String> released = Files.readAllLines(FIRST_RELEASE);
        List<String> gained = new ArrayList<>();
        for (Class<?> type : enums()) {
            List<String> constants = Stream.of(type.getEnumConstants())
                    .map(each -> listedName(type) + "." + each)
                    .toList();
            if (constants.stream().anyMatch(released::contains)) {
                constants.stream().filter(each -> !released.contains(each)).forEach(gained::add);
            }
        }

        // That release throws on a constant that it does not know. None of these reaches a field that it reads.
        assertThat(gained)
                .containsExactlyInAnyOrder(
                        "StepKind.UNKNOWN",
                        "AuditReport$Kind.UNKNOWN",
                        "StepKind.FENCE_COMMAND",
                        "StepKind.FIND_CLAIMS",
                        "StepKind.CHECK_FREEZE",
                        "StepKind.ANNOUNCE_SETTINGS",
                        "StepKind.CHECK_CLAIMS",
                        "StepKind.WAKE_WAITERS",
                        "StepKind.REVERT",
                        "StepKind.SYNC_SCHEDULE",
                        "StepKind.RUN_SCHEDULE",
                        "ProblemCode.UNKNOWN_SCHEDULE",
                        "ProblemCode.UNKNOWN_CLASS",
                        "ProblemCode.NODE_REQUIRED",
                        "ProblemCode.CLUSTER_FROZEN",
                        "WaitingFor.WORKLOAD",
                        "ProblemCode.VOLUME_PROTECTED",
                        "ProblemCode.NODE_CONFLICT",
                        "ProblemCode.OVERTAKEN");
    }

    @Test
    void aConstantOfALaterVersionReadsAsItsEnumsDefault() {
        List<String> strict = enums().stream()
                .filter(type -> catchThrowable(() -> Payloads.JSON.readValue("\"FROM_A_LATER_VERSION\"", type)) != null)
                .map(Class::getSimpleName)
                .toList();

        // A guess at one of these could mount a volume in a way that nobody asked for, or lift a fence.
        assertThat(strict).containsExactlyInAnyOrder("AccessMode", "AccessType", "Order");
    }

    @Test
    void aStateOfANewerSchemaIsRefusedByName() {
        assertThatThrownBy(() -> Payloads.JSON.readValue("{\"schema\":2,\"cluster\":\"c\"}", ClusterState.class))
                .hasMessageContaining("A newer berth stored this state, in schema 2; this one reads up to schema 1.");
    }

    @Test
    void unknownFieldsAreSkippedAndAbsentCollectionsAreEmpty() throws IOException {
        Fingerprint read = Payloads.JSON.readValue(
                "{\"driver\":\"d\",\"version\":\"1\",\"fromALaterVersion\":true}", Fingerprint.class);
        assertThat(read).isEqualTo(new Fingerprint("d", "1", Set.of(), Set.of()));
    }

    @Test
    void aFieldThatIsEmptyStaysEmptyThroughStorage() throws IOException {
        Instant now = Instant.EPOCH;
        Fingerprint driver = new Fingerprint("d", "1", Set.of(), Set.of(Feature.MODIFY_VOLUME.name()));
        ClusterContext cluster = new ClusterContext(
                ClusterSettings.DEFAULTS, new ControllerInfo(1, 1, ControllerInfo.Mode.SERVED, driver, false, null));
        VolumeSpec plain = new VolumeSpec(
                new PluginName("p"),
                new ExternalVolumeId("vol-1"),
                null,
                Map.of(),
                Map.of(),
                Map.of(),
                List.of(),
                MountOptions.NONE,
                Capacity.ANY,
                null,
                TopologyRequest.NONE,
                Credentials.NONE,
                Map.of(),
                null,
                null,
                null,
                null);
        Function<VolumeSpec, DefineRequest> put = spec -> new DefineRequest(
                new ClusterId("c"),
                new VolumeId("db"),
                "uid",
                spec,
                true,
                true,
                null,
                null,
                cluster,
                new Stamp("test", now),
                null);
        Volume volume = Volume.create(put.apply(plain), now);
        for (int step = 0; step < 2; step++) {
            volume.succeeded(volume.begin(now).orElseThrow(), Reply.Verdict.YES, now);
            volume.settle(now);
        }
        volume.requests(now)
                .change(put.apply(
                        plain.with(Map.of("iops", "1"), plain.mount(), plain.capacity(), plain.credentials())));

        String stored = Payloads.JSON.writeValueAsString(volume);
        Volume read = Payloads.JSON.readValue(stored, Volume.class);
        assertThat(Payloads.JSON.writeValueAsString(read)).isEqualTo(stored);
        assertThat(read.begin(now).orElseThrow().kind()).isEqualTo(StepKind.MODIFY);
    }

    private List<Class<?>> enums() {
        return visited.stream()
                .<Class<?>>map(JavaType::getRawClass)
                .filter(Class::isEnum)
                .toList();
    }

    private String listedName(Class<?> type) {
        String name = type.getName().substring(type.getName().lastIndexOf('.') + 1);
        String outer = name.split("\\$", -1)[0];
        return listedAs.getProperty(name, listedAs.getProperty(outer, outer) + name.substring(outer.length()));
    }

    private void visit(Type generic) {
        JavaType type = Payloads.JSON.constructType(generic);
        if (!visited.add(type)) {
            return;
        }
        type.getBindings().getTypeParameters().forEach(this::visit);
        Class<?> raw = type.getRawClass();
        if (!raw.getName().startsWith("berth.") || Id.class.isAssignableFrom(raw)) {
            return;
        }
        String name = listedName(raw);
        if (raw.isEnum()) {
            Stream.of(raw.getEnumConstants()).forEach(constant -> names.add(name + "." + constant));
            return;
        }
        for (BeanPropertyDefinition field :
                Payloads.JSON.getSerializationConfig().introspect(type).findProperties()) {
            names.add(name + "." + field.getName() + ": "
                    + listedName(field.getRawPrimaryType()).replaceFirst(".*\\$", ""));
            visit(field.getPrimaryType());
        }
    }
}
