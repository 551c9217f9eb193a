package berth.cli.bench;

import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.os.Ports;
import berth.testkit.rpc.PluginSocket;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import java.nio.file.Path;
import java.util.List;

/** One Nomad agent, server and client, with a driver as its CSI plugin. Nomad attaches only for a job. */
final class NomadAgent implements AutoCloseable {
    private static final String ACCESS = "'AccessMode':'single-node-writer','AttachmentMode':'file-system'";

    final Daemon process;
    private final StrictDriver driver;
    private final Path folder;
    private final RawRestClient api;

    NomadAgent(Stack stack, StrictDriver driver) {
        this.driver = driver;
        folder = Folders.create(stack.folder().resolve("nomad"));
        int http = Ports.free();
        api = new RawRestClient("http://127.0.0.1:" + http + "/v1");
        Path settings = Folders.write(folder.resolve("agent.hcl"), settings(http));
        process = stack.startProgram("nomad", List.of("nomad", "agent", "-config=" + settings));
        api.await("/nodes", "0/Status", "ready");
        servePlugin("controller", driver.controller());
        servePlugin("node", driver.node(BenchCluster.NODE));
        api.await(
                "/plugin/csi/disk",
                "the plugin",
                plugin -> plugin.at("NodesHealthy").asInt()
                                * plugin.at("ControllersHealthy").asInt()
                        > 0);
    }

    void register(String id) {
        api.put(
                        "/volume/csi/" + id,
                        "{'Volumes':[{'ID':'%s','Name':'%1$s','PluginID':'disk','ExternalID':'%s','RequestedCapabilities':[{%s}]}]}"
                                .formatted(id, driver.admin().seed(id), ACCESS))
                .expect(200);
    }

    void attach(String id, String name) {
        run(
                id + "-" + name,
                "service",
                "'Volumes':{'data':{'Type':'csi','Source':'%s',%s}},".formatted(id, ACCESS),
                "'Driver':'exec','KillSignal':'SIGKILL','Config':{'command':'/sleep','args':['1h']},'VolumeMounts':[{'Volume':'data','Destination':'/data'}]");
    }

    void awaitRunning(String id, String name) {
        api.await(
                "/job/" + id + "-" + name + "/allocations",
                "the job to run",
                answer -> answer.body().findValuesAsText("ClientStatus").contains("running"));
    }

    void detach(String id, String name) {
        api.delete("/job/" + id + "-" + name).expect(200);
    }

    /** Tasks outlive their agent, so they are stopped first. */
    @Override
    public void close() {
        api.get("/jobs")
                .body()
                .forEach(job -> api.delete("/job/" + job.path("ID").asText()));
        api.await(
                "/allocations",
                "its tasks to end",
                answer -> !answer.body().findValuesAsText("ClientStatus").contains("running"));
        process.kill();
    }

    /** The driver runs already, so the plugin's task only links its socket to where Nomad looks. */
    private void servePlugin(String type, PluginSocket socket) {
        Path script = Folders.write(
                folder.resolve(type + ".sh"),
                "ln -sf '" + socket.path() + "' \"${CSI_ENDPOINT#unix://}\"\nexec sleep infinity\n");
        run(
                type,
                "system",
                "",
                "'Driver':'raw_exec','Config':{'command':'/bin/sh','args':['%s']},'CSIPluginConfig':{'ID':'disk','Type':'%s','StagePublishBaseDir':'%s'}"
                        .formatted(script, type, folder.resolve("client/csi/" + type + "/disk")));
    }

    private void run(String job, String type, String volumes, String task) {
        api.put("/jobs", """
                {'Job':{'ID':'%s','Type':'%s','TaskGroups':[{'Name':'main',%s'Update':{'MaxParallel':0},'EphemeralDisk':{'SizeMB':10},
                'Tasks':[{'Name':'main',%s,'Resources':{'CPU':10,'MemoryMB':32},'LogConfig':{'Disabled':true,'MaxFiles':1,'MaxFileSizeMB':1}}]}]}}
                """.formatted(job, type, volumes, task)).expect(200);
    }

    /** A static busybox is all that a task's root needs, which keeps a job as cheap as Nomad allows. */
    private String settings(int http) {
        return """
                data_dir = "%s"
                bind_addr = "127.0.0.1"
                disable_update_check = true
                advertise { http = "127.0.0.1", rpc = "127.0.0.1", serf = "127.0.0.1" }
                ports { http = %d, rpc = %d, serf = %d }
                limits { http_max_conns_per_client = 0 }
                consul { address = "127.0.0.1:%d", auto_advertise = false, client_auto_join = false, server_auto_join = false }
                server { enabled = true, bootstrap_expect = 1 }
                plugin "raw_exec" { config { enabled = true } }
                client {
                  enabled = true
                  network_interface = "lo"
                  cpu_total_compute = 50000
                  gc_max_allocs = 1000
                  chroot_env { "/bin/busybox" = "/sleep" }
                  options {
                    "driver.allowlist" = "exec,raw_exec"
                    "fingerprint.denylist" = "consul,vault,env_aws,env_azure,env_digitalocean,env_gce"
                  }
                }
                """.formatted(folder, http, Ports.free(), Ports.free(), Ports.free());
    }
}
