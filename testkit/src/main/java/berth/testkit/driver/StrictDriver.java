package berth.testkit.driver;

import berth.testkit.os.Folders;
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
    private final Backstage backstage;
    private final ListingService listing;
    private final PluginSocket controller;
    private final Map<String, PluginSocket> nodes = new ConcurrentHashMap<>();
    private final List<Fault> faults = new CopyOnWriteArrayList<>();
    private final ExecutorService threads =
            Executors.newCachedThreadPool(new DefaultThreadFactory("strict-driver", true));

    /** Starts the controller, if the features include one. The folder's path has to be short enough for sockets. */
    public StrictDriver(String name, Path folder, Set<Feature> features, Mounter mounter) {
        this.name = name;
        this.folder = Folders.create(folder);
        this.mounter = mounter;
        storage = new Storage(folder.resolve("disks"), features);
        backstage = new Backstage(storage, mounter);
        listing = new ListingService(storage);
        Dispatcher dispatcher = new Dispatcher(storage, faults, threads, "");
        List<ServerMethodDefinition<?, ?>> routes = new ArrayList<>(new IdentityService(features).routes(dispatcher));
        routes.addAll(new ProvisionService(storage).routes(dispatcher));
        routes.addAll(new AttachService(storage).routes(dispatcher));
        routes.addAll(listing.routes(dispatcher));
        controller = new PluginSocket(folder.resolve("controller.sock"), routes);
        if (features.contains(Feature.CONTROLLER)) {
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
        return node(Host.named(host));
    }

    public PluginSocket node(Host host) {
        return nodes.computeIfAbsent(host.name(), unknown -> startNode(host));
    }

    private PluginSocket startNode(Host host) {
        storage.hosts.put(host.name(), host);
        Dispatcher dispatcher = new Dispatcher(storage, faults, threads, host.name());
        List<ServerMethodDefinition<?, ?>> routes =
                new ArrayList<>(new IdentityService(storage.features()).routes(dispatcher));
        routes.addAll(new NodeService(storage, mounter, host).routes(dispatcher));
        PluginSocket socket = new PluginSocket(folder.resolve("node-" + host.name() + ".sock"), routes);
        socket.start();
        return socket;
    }

    public Backstage backstage() {
        return backstage;
    }

    public void page(Paging paging) {
        listing.page(paging);
    }

    /** Begins a fault, which takes effect once it is told what to do. */
    public Fault on(Rpc rpc) {
        return when(call -> call.rpc() == rpc);
    }

    public Fault when(Predicate<Call> matches) {
        return new Fault(faults, matches);
    }

    /** Every call so far, in order of arrival. */
    public List<Call> calls() {
        return storage.referee().log();
    }

    public List<Call> calls(String label) {
        return calls().stream().filter(call -> call.subject().equals(label)).toList();
    }

    public List<Call> calls(String label, Rpc rpc) {
        return calls(label).stream().filter(call -> call.rpc() == rpc).toList();
    }

    /**
     * The changes that succeeded for one label, such as {@code NodeStageVolume n1}. A call that only repeats the one
     * before it is left out, because CSI lets a caller repeat whenever it is unsure.
     */
    public List<String> steps(String label) {
        List<String> steps = new ArrayList<>();
        Call previous = null;
        for (Call call : calls(label)) {
            if (call.rpc().changes() && call.succeeded()) {
                if (previous == null || !call.repeats(previous)) {
                    steps.add(call.step());
                }
                previous = call;
            }
        }
        return steps;
    }

    /** Every breach so far. Leaks are apart, since only the test knows when all should be undone. */
    public List<Breach> breaches() {
        return storage.referee().breaches();
    }

    /** What would have leaked if the orchestrator stopped now. */
    public List<Breach> leaks() {
        return backstage.leftovers();
    }

    /** Closes the sockets and removes every mount. */
    @Override
    public void close() {
        controller.stop();
        nodes.values().forEach(PluginSocket::stop);
        threads.shutdownNow();
        nodes.keySet().forEach(backstage::loseMounts);
    }
}
