package berth.workflows.api;

import static org.assertj.core.api.Assertions.assertThat;

import berth.core.ClusterSettings;
import berth.core.Stamp;
import berth.core.csi.Capacity;
import berth.core.csi.Feature;
import berth.core.csi.Fingerprint;
import berth.core.csi.TopologyWish;
import berth.core.id.ClusterId;
import berth.core.id.ExternalVolumeId;
import berth.core.id.Id;
import berth.core.id.PluginName;
import berth.core.id.VolumeId;
import berth.core.plugin.ControllerInfo;
import berth.core.plugin.Surroundings;
import berth.core.secret.Credentials;
import berth.core.step.MountOptions;
import berth.core.step.Reply;
import berth.core.step.StepFailure;
import berth.core.step.StepKind;
import berth.core.volume.Definition;
import berth.core.volume.Volume;
import berth.core.volume.VolumeSpec;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Field and constant names are stored data. Reading is lenient, so a renamed one would be lost in silence: this
 * keeps a list of them all, to which lines are only ever added.
 */
class StoredFieldsTest {
    private static final Path LIST = Path.of("src/test/resources/stored-fields.txt");
    private static final List<Class<?>> INTERFACES = List.of(
            VolumeWorkflow.class,
            NodeWorkflow.class,
            PluginWorkflow.class,
            ClusterWorkflow.class,
            OwnerWorkflow.class,
            SnapshotWorkflow.class,
            ExternalIdWorkflow.class,
            AuditWorkflow.class,
            AuditWorkflow.Turn.class,
            Inquiries.Stats.class,
            Inquiries.Room.class,
            Inquiries.Foreign.class,
            ControllerActivities.class,
            StorageActivities.class,
            NodeActivities.class,
            HostActivities.class,
            ClusterActivities.class);

    private final SortedSet<String> names = new TreeSet<>();
    private final Set<JavaType> visited = new HashSet<>();

    @Test
    void noStoredNameIsLostAndEveryNewOneIsListed() throws IOException {
        for (Class<?> type : INTERFACES) {
            for (Method method : type.getMethods()) {
                names.add(type.getSimpleName() + "." + method.getName() + "()");
                Stream.concat(Stream.of(method.getGenericParameterTypes()), Stream.of(method.getGenericReturnType()))
                        .forEach(this::visit);
            }
        }
        Stream.of(StepFailure.class, StepProgress.class).forEach(this::visit);
        List<String> listed = Files.readAllLines(LIST);
        Files.write(Path.of("target/stored-fields.txt"), names);
        assertThat(names).as("names that stored data has").containsAll(listed);
        assertThat(listed).as("%s; the current list is in target", LIST).containsAll(names);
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
        Surroundings cluster = new Surroundings(
                ClusterSettings.DEFAULTS, new ControllerInfo(1, 1, ControllerInfo.Mode.SERVED, driver, false));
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
                TopologyWish.NONE,
                Credentials.NONE,
                Map.of());
        Function<VolumeSpec, Definition> put = spec -> new Definition(
                new ClusterId("c"), new VolumeId("db"), "uid", spec, true, true, cluster, new Stamp("test", now));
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
        String name = raw.getName().substring(raw.getPackageName().length() + 1);
        if (raw.isEnum()) {
            Stream.of(raw.getEnumConstants()).forEach(constant -> names.add(name + "." + constant));
            return;
        }
        for (BeanPropertyDefinition field :
                Payloads.JSON.getSerializationConfig().introspect(type).findProperties()) {
            names.add(name + "." + field.getName() + ": "
                    + field.getRawPrimaryType().getSimpleName());
            visit(field.getPrimaryType());
        }
    }
}
