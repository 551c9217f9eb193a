package berth.testkit.driver;

import berth.testkit.os.Folders;
import berth.testkit.os.Mounter;
import berth.testkit.rpc.Breach;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.PluginSocket;
import berth.testkit.rpc.ReceivedCall;
import berth.testkit.rpc.Rpc;
import io.grpc.ServerMethodDefinition;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;

/**
 * A CSI driver for tests, on real unix sockets: one for its controller and one for each host. It logs every call,
 * records every breach of the orchestrator's side of CSI, and misbehaves on request.
 *
 * <p>Tests name a disk or a snapshot by its <em>label</em>: the parameter {@code label} of its create call, or else
 * its CSI name. Scenarios that use different labels can share one driver.
 */
public final class StrictDriver implements AutoCloseable {
    private final String name;
    private final Path folder;
    private final Mounter mounter;
    private final Storage storage;
    private final StorageAdmin admin;
    private final ListingService listing;
    private final PluginSocket controller;
    private final Map<String, PluginSocket> nodes = new ConcurrentHashMap<>();
    private final List<Fault> faults = new CopyOnWriteArrayList<>();
    private final ExecutorService threads =
            Executors.newCachedThreadPool(new DefaultThreadFactory("strict-driver", true));

    /** Starts the controller, if the features include one. The folder's path has to be short enough for sockets. */
    public StrictDriver(String name, Path folder, Set<DriverFeature> features, Mounter mounter) {
        this.name = name;
        this.folder = Folders.create(folder);
        this.mounter = mounter;
        storage = new Storage(folder.resolve("disks"), features);
        admin = new StorageAdmin(storage, mounter);
        listing = new ListingService(storage);
        CallDispatcher dispatcher = new CallDispatcher(storage, faults, threads, "");
        List<ServerMethodDefinition<?, ?>> routes =
                new ArrayList<>(new StrictIdentityService(features).routes(dispatcher));
        routes.addAll(new ProvisionService(storage).routes(dispatcher));
        routes.addAll(new AttachService(storage).routes(dispatcher));
        routes.addAll(listing.routes(dispatcher));
        controller = new PluginSocket(folder.resolve("controller.sock"), routes);
        if (features.contains(DriverFeature.CONTROLLER)) {
            controller.start();
        }
    }

    /** The plugin's name in berth. */
    public String name() {
        return name;
    }

    public Mounter mounter() {
        return mounter;
    }

    public PluginSocket controller() {
        return controller;
    }

    /** The node plugin of a host, which is added and started if it is new. */
    public PluginSocket node(String host) {
        return node(StorageHost.named(host));
    }

    public PluginSocket node(StorageHost host) {
        return nodes.computeIfAbsent(host.name(), unknown -> startNode(host));
    }

    private PluginSocket startNode(StorageHost host) {
        storage.hosts.put(host.name(), host);
        CallDispatcher dispatcher = new CallDispatcher(storage, faults, threads, host.name());
        List<ServerMethodDefinition<?, ?>> routes =
                new ArrayList<>(new StrictIdentityService(storage.features()).routes(dispatcher));
        routes.addAll(new StrictNodeService(storage, mounter, host).routes(dispatcher));
        PluginSocket socket = new PluginSocket(folder.resolve("node-" + host.name() + ".sock"), routes);
        socket.start();
        return socket;
    }

    public StorageAdmin admin() {
        return admin;
    }

    public void page(ListPaging paging) {
        listing.page(paging);
    }

    /** Begins a fault, which does nothing until it is given an effect. */
    public Fault on(Rpc rpc) {
        return when(call -> call.rpc() == rpc);
    }

    public Fault when(Predicate<ReceivedCall> matches) {
        return new Fault(faults, matches);
    }

    /** Every call so far, in order of arrival. */
    public List<ReceivedCall> calls() {
        return storage.checker().log();
    }

    /** The number of connections on which the controller has been asked for its capabilities. */
    public long callers() {
        return calls().stream()
                .filter(call -> call.rpc() == Rpc.CONTROLLER_CAPABILITIES)
                .map(ReceivedCall::connection)
                .distinct()
                .count();
    }

    public List<ReceivedCall> calls(String label) {
        return calls().stream().filter(call -> call.subject().equals(label)).toList();
    }

    public List<ReceivedCall> calls(String label, Rpc rpc) {
        return calls(label).stream().filter(call -> call.rpc() == rpc).toList();
    }

    /**
     * The changes that succeeded for one label, such as {@code NodeStageVolume n1}. A call that only repeats the one
     * before it is left out, because CSI lets a caller repeat whenever it is unsure.
     */
    public List<String> steps(String label) {
        List<String> steps = new ArrayList<>();
        ReceivedCall previous = null;
        for (ReceivedCall call : calls(label)) {
            if (call.rpc().changes() && call.succeeded()) {
                if (previous == null || !call.repeats(previous)) {
                    steps.add(call.step());
                }
                previous = call;
            }
        }
        return steps;
    }

    /** Every breach so far. Leaks are reported separately: only the test knows when all should be undone. */
    public List<Breach> breaches() {
        return storage.checker().breaches();
    }

    /** What would have leaked if the orchestrator stopped now. */
    public List<Breach> leaks() {
        return admin.leftovers();
    }

    /** Closes the sockets and removes every mount. */
    @Override
    public void close() {
        controller.stop();
        nodes.values().forEach(PluginSocket::stop);
        threads.shutdownNow();
        nodes.keySet().forEach(admin::loseMounts);
    }
}
