package berth.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.e2e.Stacks;
import berth.temporal.Namespace;
import berth.temporal.SearchAttributeSetup;
import berth.temporal.TemporalConnection;
import berth.temporal.TemporalSettings;
import berth.testkit.os.Daemon;
import berth.testkit.stack.Await;
import berth.testkit.stack.Stack;
import io.temporal.api.workflowservice.v1.UpdateNamespaceRequest;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SearchAttributesIT {
    /** As a plain dev server has it, which is where attributes were seen to get two columns. */
    private static final String UNCACHED = "system.forceSearchAttributesCacheRefreshOnRead=true";

    private final Stack stack = Stacks.start(List.of(UNCACHED), false).awaitApi();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterAll
    void stop() {
        threads.shutdownNow();
        stack.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"one", "two", "three", "four", "five"})
    void processesThatStartAtOnceAddEachAttributeOnce(String namespace) throws Exception {
        stack.temporal().cli("operator", "namespace", "create", "--namespace=" + namespace);
        try (TemporalConnection temporal = connect(namespace)) {
            Callable<Boolean> start = () -> Namespace.awaitUsable(temporal);

            for (Future<Boolean> usable :
                    threads.invokeAll(Collections.nCopies(12, start), Await.LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                assertThat(usable.get()).isTrue();
            }

            assertThat(SearchAttributeSetup.duplicates(temporal)).isEmpty();
        }
    }

    @Test
    void doctorFailsOnAnAttributeWithTwoColumns() {
        stack.temporal().cli("operator", "namespace", "create", "--namespace=damaged");
        try (TemporalConnection temporal = connect("damaged")) {
            UpdateNamespaceRequest.Builder update =
                    UpdateNamespaceRequest.newBuilder().setNamespace("damaged");
            update.getConfigBuilder()
                    .putCustomSearchAttributeAliases("Keyword01", "BerthCluster")
                    .putCustomSearchAttributeAliases("Keyword02", "BerthCluster");
            temporal.service().blockingStub().updateNamespace(update.build());
        }

        Daemon doctor = stack.start(
                "doctor", List.of("doctor", "--temporal=" + stack.temporalAddress(), "--namespace=damaged"));

        assertThat(doctor.awaitExit(Await.LIMIT)).isEqualTo(1);
        assertThat(doctor.output()).contains("FAIL  Search attributes", "BerthCluster");
    }

    private TemporalConnection connect(String namespace) {
        return TemporalConnection.open(new TemporalSettings(stack.temporalAddress(), namespace, null, null));
    }
}
