package berth.api;

import berth.api.auth.Caller;
import berth.api.jersey.AnswerFilter;
import berth.api.jersey.CallerFilter;
import berth.api.jersey.CheckedParamConverters;
import berth.api.jersey.DisconnectLogFilter;
import berth.api.jersey.JsonBodyReader;
import berth.api.jersey.PendingAnswers;
import berth.api.jersey.ProblemMapper;
import berth.api.jersey.ResourceRoute;
import berth.api.jersey.RouteFeature;
import berth.api.server.ApiServerFactory;
import berth.api.server.GracefulStop;
import berth.temporal.SharedReads;
import io.dropwizard.auth.AuthDynamicFeature;
import io.dropwizard.auth.AuthValueFactoryProvider;
import io.dropwizard.core.ConfiguredBundle;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jersey.setup.JerseyEnvironment;
import java.util.List;
import org.glassfish.jersey.CommonProperties;
import org.glassfish.jersey.internal.inject.AbstractBinder;
import org.glassfish.jersey.server.ServerProperties;
import org.glassfish.jersey.server.filter.RolesAllowedDynamicFeature;
import org.glassfish.jersey.servlet.async.AsyncContextDelegateProviderImpl;
import org.glassfish.jersey.servlet.spi.AsyncContextDelegateProvider;

/** Serves resources by the API's conventions: access control, strict input, problem documents and limits. */
public final class RestBundle implements ConfiguredBundle<ApiConfiguration> {
    private final List<?> resources;

    public RestBundle(List<?> resources) {
        this.resources = List.copyOf(resources);
    }

    @Override
    public void run(ApiConfiguration configuration, Environment environment) {
        List<ResourceRoute> routes = ResourceRoute.allOf(resources);
        PendingAnswers pending = new PendingAnswers(task ->
                environment.getApplicationContext().getServer().getThreadPool().execute(task));
        configuration.setServerFactory(new ApiServerFactory(
                configuration.settings(), configuration.limits(), routes, configuration.metrics()));
        environment
                .lifecycle()
                .addEventListener(new GracefulStop(configuration.limits().stopGrace(), pending));

        JerseyEnvironment jersey = environment.jersey();
        disableDiscovery(jersey);
        jersey.register(new AuthDynamicFeature(new CallerFilter()));
        jersey.register(RolesAllowedDynamicFeature.class);
        jersey.register(new AuthValueFactoryProvider.Binder<>(Caller.class));
        jersey.register(new RouteFeature(routes));
        // Ahead of Dropwizard's converter for enums, whose errors are no problem documents.
        jersey.getResourceConfig().register(new CheckedParamConverters(), 1);
        jersey.register(new JsonBodyReader());
        jersey.register(new AnswerFilter());
        jersey.register(new ProblemMapper());
        jersey.register(new AbstractBinder() {
            @Override
            protected void configure() {
                bind(new AsyncContextDelegateProviderImpl()).to(AsyncContextDelegateProvider.class);
                bind(pending).to(PendingAnswers.class);
                bind(new SharedReads()).to(SharedReads.class);
                resources.forEach(resource -> bind(resource).to(resource.getClass()));
            }
        });
        // Given an instance, Dropwizard would generate a binder class for it, which slows the start.
        resources.forEach(resource -> jersey.register(resource.getClass()));
        DisconnectLogFilter.install();
    }

    /** Searching the class path is slow, and the jar holds much that is not the API's. */
    private static void disableDiscovery(JerseyEnvironment jersey) {
        jersey.enable(ServerProperties.FEATURE_AUTO_DISCOVERY_DISABLE);
        jersey.enable(ServerProperties.METAINF_SERVICES_LOOKUP_DISABLE);
        jersey.enable(ServerProperties.BV_FEATURE_DISABLE);
        jersey.property(CommonProperties.PROVIDER_DEFAULT_DISABLE, "ALL");
    }
}
