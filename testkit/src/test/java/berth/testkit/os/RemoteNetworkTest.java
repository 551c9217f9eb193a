package berth.testkit.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RemoteNetworkTest {
    @Test
    void theCableCarriesAConnectionOnlyWhileItIsPluggedIn() throws IOException {
        assumeTrue(RemoteNetwork.available(), "network namespaces need root, ip and nsenter");
        try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
                RemoteNetwork network = new RemoteNetwork(server.getLocalPort())) {
            server.setSoTimeout(60_000);
            List<String> call = new ArrayList<>(network.wrapper());
            call.addAll(List.of(
                    "bash", "-c", "echo hello >/dev/tcp/" + network.address().replace(':', '/')));

            network.unplug();
            assertThat(Programs.succeeds(call.toArray(String[]::new))).isFalse();
            network.plugIn();
            Programs.run(new ProcessBuilder(call));

            try (Socket arrived = server.accept()) {
                assertThat(arrived.getInputStream().readNBytes(5)).asString().isEqualTo("hello");
            }
        }
    }
}
