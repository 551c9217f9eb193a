package berth.testkit.driver;

import berth.testkit.os.Folders;
import berth.testkit.rpc.Breach.Kind;
import berth.testkit.rpc.CallChecker;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.ProtoFields;
import berth.testkit.rpc.ReceivedCall;
import com.google.protobuf.Message;
import io.grpc.Status;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** The disks, snapshots and hosts behind all of one driver's sockets. Changes happen under this object's lock. */
final class Storage {
    static final long DEFAULT_BYTES = 1L << 30;
    static final String SECRET_KEY = "password";

    /** The parameter that gives a disk or a snapshot its label. Without it, the label is the CSI name. */
    static final String LABEL = "label";

    record Image(String id, String name, String label, String diskId, Path folder, long bytes) {}

    private final Path folder;
    private final Set<DriverFeature> features;
    private final CallChecker checker = new CallChecker();
    private final Map<String, Disk> disks = new ConcurrentSkipListMap<>();
    private final Map<String, Disk> liveByName = new ConcurrentHashMap<>();
    private final Map<String, String> labels = new ConcurrentHashMap<>();

    final Map<String, Image> images = new ConcurrentSkipListMap<>();
    final Map<String, StorageHost> hosts = new ConcurrentHashMap<>();
    final Map<String, String> passwords = new ConcurrentHashMap<>();
    final Set<String> fencedHosts = ConcurrentHashMap.newKeySet();
    final Set<String> unreadyImages = ConcurrentHashMap.newKeySet();
    final Map<String, Set<Lie>> lies = new ConcurrentHashMap<>();
    volatile boolean callerMayForgetDeletes;
    volatile boolean allowsSecondWriter;

    Storage(Path folder, Set<DriverFeature> features) {
        this.folder = folder;
        this.features = Set.copyOf(features);
    }

    CallChecker checker() {
        return checker;
    }

    Set<DriverFeature> features() {
        return features;
    }

    boolean has(DriverFeature feature) {
        return features.contains(feature);
    }

    boolean tells(Lie lie, ReceivedCall call) {
        return lies.getOrDefault(call.subject(), Set.of()).contains(lie);
    }

    synchronized void exclusively(Runnable work) {
        work.run();
    }

    synchronized Disk addDisk(String name, String label, long bytes) {
        String id = newId("disk", label);
        Disk disk = new Disk(id, name, label, Folders.create(folder.resolve(id)), bytes);
        disks.put(id, disk);
        liveByName.put(name, disk);
        return disk;
    }

    synchronized Image addImage(String name, String label, Disk source) {
        String id = newId("image", label);
        Image image = new Image(id, name, label, source.id, folder.resolve(id), source.bytes);
        Folders.copy(source.folder, image.folder());
        images.put(id, image);
        return image;
    }

    private String newId(String kind, String label) {
        String id = "%s-%06d".formatted(kind, labels.size() + 1);
        labels.put(id, label);
        return id;
    }

    synchronized void delete(Disk disk) {
        if (!disk.deleted) {
            disk.deleted = true;
            liveByName.remove(disk.name);
            Folders.delete(disk.folder);
        }
    }

    List<Disk> allDisks() {
        return List.copyOf(disks.values());
    }

    List<Disk> liveDisks() {
        return disks.values().stream().filter(disk -> !disk.deleted).toList();
    }

    Optional<Disk> named(String name) {
        return Optional.ofNullable(liveByName.get(name));
    }

    Optional<Disk> live(String id) {
        return Optional.ofNullable(disks.get(id)).filter(disk -> !disk.deleted);
    }

    Optional<Disk> labelled(String label) {
        return liveByName.values().stream()
                .filter(disk -> disk.label.equals(label))
                .max(Comparator.comparing(disk -> disk.id));
    }

    boolean everIssued(String id) {
        return labels.containsKey(id);
    }

    /** For an undo, which may be repeated after the disk is gone. */
    Disk issued(ReceivedCall call, String id) {
        Disk disk = disks.get(id);
        if (disk == null) {
            throw checker.refuse(call, Kind.WRONG_ID, "no volume ever had the ID '" + id + "'");
        }
        return disk;
    }

    Disk existing(ReceivedCall call, String id) {
        Disk disk = issued(call, id);
        if (disk.deleted && callerMayForgetDeletes) {
            throw Status.NOT_FOUND.withDescription("the volume was deleted").asRuntimeException();
        }
        checker.require(!disk.deleted, call, Kind.ORDER, "the volume was deleted");
        return disk;
    }

    StorageHost host(ReceivedCall call) {
        StorageHost host = hosts.get(call.host());
        if (host == null) {
            throw checker.refuse(call, Kind.WRONG_ID, "NodeGetInfo never gave this node ID");
        }
        return host;
    }

    String hostName(String csiNodeId) {
        return hosts.values().stream()
                .filter(host -> host.csiNodeId().equals(csiNodeId))
                .map(StorageHost::name)
                .findFirst()
                .orElse(csiNodeId.isEmpty() ? "" : "unknown:" + csiNodeId);
    }

    String subjectOf(Message request) {
        if (ProtoFields.exists(request, "name")) {
            return ProtoFields.map(request, "parameters").getOrDefault(LABEL, ProtoFields.text(request, "name"));
        }
        String id = ProtoFields.text(request, "volume_id") + ProtoFields.text(request, "snapshot_id");
        return labels.getOrDefault(id, id);
    }

    /** The error quotes the secrets, as careless drivers do, so that tests can check berth's redaction. */
    void authenticate(ReceivedCall call) {
        String wanted = passwords.get(call.subject());
        boolean carriesSecrets = ProtoFields.exists(call.request(Message.class), "secrets");
        if (wanted != null && carriesSecrets && !wanted.equals(call.secrets().get(SECRET_KEY))) {
            throw Status.UNAUTHENTICATED
                    .withDescription("login refused with " + call.secrets())
                    .asRuntimeException();
        }
    }
}
