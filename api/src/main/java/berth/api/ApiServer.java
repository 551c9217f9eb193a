package berth.api;

import berth.api.json.AnswerMapper;
import berth.api.server.ApiSettings;
import berth.api.server.ServerLimits;
import berth.api.service.Services;
import berth.io.StartupException;
import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.health.HealthCheckRegistry;
import io.dropwizard.core.setup.Environment;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import jakarta.validation.Validation;
import jakarta.validation.ValidatorFactory;
import java.io.IOException;
import java.net.URI;
import java.util.function.BiConsumer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.HostPort;
import org.hibernate.validator.HibernateValidator;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the application, in place of Dropwizard's {@code server} command. That command takes over the process's
 * logging, signals and exit; this leaves them alone, so the API can share a JVM with workers.
 */
public final class ApiServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ApiServer.class);

    private final Server server;
    private final ApiSettings settings;

    private ApiServer(Server server, ApiSettings settings) {
        this.server = server;
        this.settings = settings;
    }

    /**
     * Returns once requests are served, whether or not Temporal is up.
     *
     * @throws StartupException if the port is taken, or a file in the settings cannot be used
     */
    public static ApiServer start(ApiSettings settings, Services services, PrometheusMeterRegistry metrics) {
        return start(
                new ApiConfiguration(settings, ServerLimits.STANDARD, metrics),
                new ApiApplication(services, metrics)::run);
    }

    /** Serves whatever {@code application} adds to the environment. */
    public static ApiServer start(
            ApiConfiguration configuration, BiConsumer<ApiConfiguration, Environment> application) {
        Environment environment = new Environment(
                "berth",
                AnswerMapper.INSTANCE,
                validatorWithoutExpressions(),
                new MetricRegistry(),
                ApiServer.class.getClassLoader(),
                new HealthCheckRegistry(),
                configuration);
        application.accept(configuration, environment);
        configuration.getServerFactory().configure(environment);
        ApiServer api = new ApiServer(configuration.getServerFactory().build(environment), configuration.settings());
        api.listen();
        return api;
    }

    /** Where it listens, with the real port if the settings had 0. */
    public URI uri() {
        String host = HostPort.normalizeHost(settings.listen().getHostString());
        return URI.create((settings.tlsCert() == null ? "http://" : "https://") + host + ":"
                + connector().getLocalPort());
    }

    /** Gives open requests a few seconds to finish. The services stay open. */
    @Override
    public void close() {
        try {
            server.stop();
        } catch (Exception e) {
            LOG.warn("The HTTP server did not stop cleanly", e);
        }
    }

    private void listen() {
        try {
            connector().open();
        } catch (IOException e) {
            String cause = (e.getCause() == null ? e : e.getCause()).getMessage();
            throw new StartupException(
                    "Cannot listen on %s:%d: %s. Stop what uses that port, or pick another address with --listen."
                            .formatted(
                                    settings.listen().getHostString(),
                                    settings.listen().getPort(),
                                    cause),
                    e);
        }
        try {
            server.start();
        } catch (Exception e) {
            close();
            throw new IllegalStateException("the HTTP server did not start", e);
        }
    }

    private ServerConnector connector() {
        return (ServerConnector) server.getConnectors()[0];
    }

    /** Dropwizard requires a validator, though no resource has a constraint. Its default one is slow to start. */
    private static ValidatorFactory validatorWithoutExpressions() {
        return Validation.byProvider(HibernateValidator.class)
                .configure()
                .ignoreXmlConfiguration()
                .messageInterpolator(new ParameterMessageInterpolator())
                .buildValidatorFactory();
    }
}
