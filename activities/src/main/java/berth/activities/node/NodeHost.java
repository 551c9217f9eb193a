package berth.activities.node;

import berth.activities.plugin.PluginConnection;
import berth.activities.secret.SecretResolver;
import berth.model.id.PluginName;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What all of a node's plugins share: its data folder, and what is known of the mounts in it. */
public record NodeHost(
        DataFolder folder,
        Supplier<String> bootId,
        HeldVolumes held,
        Ledger ledger,
        MountWatch watch,
        WorkloadGuard workloads,
        UsageMeter usage) {
    /** {@code plugins} is a live view. Drivers are asked for their mounts' condition once in {@code interval}. */
    public static NodeHost of(
            DataFolder folder,
            Supplier<String> bootId,
            Map<PluginName, PluginConnection> plugins,
            SecretResolver resolver,
            Duration interval,
            UsageMeter usage) {
        HeldVolumes held = new HeldVolumes(folder, bootId);
        Supplier<Set<Integer>> drivers = () -> plugins.values().stream()
                .flatMap(plugin -> plugin.processId().stream())
                .collect(Collectors.toSet());
        return new NodeHost(
                folder,
                bootId,
                held,
                new Ledger(folder),
                new MountWatch(folder, held, new DriverConditions(plugins, resolver, interval), usage),
                new WorkloadGuard(folder, held, drivers),
                usage);
    }
}
