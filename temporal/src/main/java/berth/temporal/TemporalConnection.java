package berth.temporal;

import berth.io.StartupException;
import berth.io.TextFiles;
import berth.workflows.protocol.Payloads;
import com.uber.m3.tally.NoopScope;
import com.uber.m3.tally.Scope;
import com.uber.m3.tally.ScopeCloseException;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.serviceclient.GrpcCompression;
import io.temporal.serviceclient.RpcRetryOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One process's connection to Temporal. Opening it needs no server, and it reconnects by itself. */
public final class TemporalConnection implements AutoCloseable {
    private final TemporalSettings settings;
    private final WorkflowServiceStubs service;
    private final WorkflowClient client;
    private final EntityClient entities;
    private final PatientPolls polls;
    private final AtomicBoolean wasPrepared = new AtomicBoolean();

    private TemporalConnection(TemporalSettings settings, WorkflowServiceStubs service, PatientPolls polls) {
        this.settings = settings;
        this.polls = polls;
        this.service = service;
        // Workers send heartbeats of their own: see Liveness.
        this.client = WorkflowClient.newInstance(
                service,
                WorkflowClientOptions.newBuilder()
                        .setNamespace(settings.namespace())
                        .setDataConverter(Payloads.CONVERTER)
                        .setWorkerHeartbeatInterval(Duration.ofSeconds(-1))
                        .build());
        this.entities = new EntityClient(client);
    }

    /** Throws {@link StartupException} if a certificate or key cannot be read. */
    public static TemporalConnection open(TemporalSettings settings) {
        return open(settings, new NoopScope());
    }

    /** The SDK reports its metrics to {@code metrics}, which is closed with the connection. */
    public static TemporalConnection open(TemporalSettings settings, Scope metrics) {
        PatientPolls polls = new PatientPolls();
        WorkflowServiceStubsOptions.Builder options = WorkflowServiceStubsOptions.newBuilder()
                .setTarget(settings.address())
                .setMetricsScope(metrics)
                .setGrpcCompression(GrpcCompression.NONE)
                .setConnectionBackoffResetFrequency(Duration.ofMillis(500))
                .setKeepAliveTime(Duration.ofSeconds(10))
                .setKeepAliveTimeout(Duration.ofSeconds(10))
                .setGrpcClientInterceptors(List.of(polls))
                .setRpcRetryOptions(RpcRetryOptions.newBuilder()
                        .setInitialInterval(Duration.ofMillis(50))
                        .setCongestionInitialInterval(Duration.ofMillis(100))
                        .setMaximumInterval(Duration.ofSeconds(1))
                        .setExpiration(Duration.ofMinutes(1))
                        .validateBuildWithDefaults());
        TemporalSettings.Tls tls = settings.tls();
        if (tls != null) {
            options.setSslContext(sslContext(tls));
        }
        options.setChannelInitializer(channel -> tune((NettyChannelBuilder) channel, tls));
        Path apiKeyFile = settings.apiKeyFile();
        if (apiKeyFile != null) {
            options.addApiKey(new ApiKey(apiKeyFile)::current);
        }
        return new TemporalConnection(settings, WorkflowServiceStubs.newServiceStubs(options.build()), polls);
    }

    public TemporalSettings settings() {
        return settings;
    }

    public WorkflowServiceStubs service() {
        return service;
    }

    public WorkflowClient client() {
        return client;
    }

    public EntityClient entities() {
        return entities;
    }

    /** Whether Temporal's limit on long polls keeps this process from taking that queue's tasks. */
    public boolean pollsRefused(String queue) {
        return polls.refused(queue);
    }

    /** Whether the namespace has ever been seen with berth's search attributes. */
    AtomicBoolean wasPrepared() {
        return wasPrepared;
    }

    @Override
    public void close() {
        service.shutdownNow();
        try {
            service.getOptions().getMetricsScope().close();
        } catch (ScopeCloseException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void tune(NettyChannelBuilder channel, TemporalSettings.@Nullable Tls tls) {
        // A connection attempt into a partition would otherwise outlast it by up to half a minute.
        channel.withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, 3000);
        // A window that tunes itself costs a ping for nearly every answer.
        channel.flowControlWindow(NettyChannelBuilder.DEFAULT_FLOW_CONTROL_WINDOW);
        if (tls != null && tls.serverName() != null) {
            channel.overrideAuthority(tls.serverName());
        }
    }

    private static SslContext sslContext(TemporalSettings.Tls tls) {
        try {
            SslContextBuilder builder = GrpcSslContexts.forClient();
            if (tls.ca() != null) {
                builder.trustManager(tls.ca().toFile());
            }
            if (tls.cert() != null && tls.key() != null) {
                builder.keyManager(tls.cert().toFile(), tls.key().toFile());
            }
            return builder.build();
        } catch (IOException | IllegalArgumentException e) {
            throw new StartupException(
                    "Cannot use the TLS files for Temporal: " + e.getMessage()
                            + ". Give PEM files, with the key unencrypted in PKCS#8.",
                    e);
        }
    }

    /** Keeps the last key that could be read, so that replacing the file fails no call. */
    private static final class ApiKey {
        private static final int LARGEST_FILE = 64 * 1024;

        private final Path file;
        private volatile String last = "";

        ApiKey(Path file) {
            this.file = file;
            if (current().isEmpty()) {
                throw new StartupException("Cannot read an API key for Temporal from " + file
                        + ". Put the key in that file, on one line.");
            }
        }

        String current() {
            try {
                String key = TextFiles.read(file, LARGEST_FILE).strip();
                last = key.matches("[!-~]+") ? key : last;
                return last;
            } catch (IOException e) {
                return last;
            }
        }
    }
}
