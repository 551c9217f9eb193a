package berth.api.route;

import berth.api.json.Problem;
import io.dropwizard.jersey.DropwizardResourceConfig;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.FeatureContext;
import java.util.List;
import org.glassfish.jersey.CommonProperties;
import org.glassfish.jersey.internal.inject.AbstractBinder;
import org.glassfish.jersey.server.ServerProperties;
import org.glassfish.jersey.server.spi.internal.ResourceMethodInvocationHandlerProvider;
import org.glassfish.jersey.server.spi.internal.ValueParamProvider;
import org.glassfish.jersey.servlet.async.AsyncContextDelegateProviderImpl;
import org.glassfish.jersey.servlet.spi.AsyncContextDelegateProvider;

/** Jersey's configuration. Nothing is discovered on the class path: that is slow, and the jar holds much else. */
public final class Routing {
    private Routing() {}

    public static DropwizardResourceConfig configure(List<?> resources, List<Route> routes, Waits waits) {
        DropwizardResourceConfig config = new DropwizardResourceConfig();
        config.property(ServerProperties.FEATURE_AUTO_DISCOVERY_DISABLE, true);
        config.property(ServerProperties.METAINF_SERVICES_LOOKUP_DISABLE, true);
        config.property(ServerProperties.BV_FEATURE_DISABLE, true);
        config.property(CommonProperties.PROVIDER_DEFAULT_DISABLE, "ALL");
        // Ahead of Dropwizard's own converter for enums, which knows nothing of their words in JSON.
        config.register(new ParameterTypes(), 1);
        config.registerInstances(new JsonBodies(), new ProblemMapper(), new Guards(routes), new ProblemNotes());
        config.registerInstances(new AbstractBinder() {
            @Override
            protected void configure() {
                bind(new AsyncContextDelegateProviderImpl()).to(AsyncContextDelegateProvider.class);
                bind(new ContextParameters()).to(ValueParamProvider.class);
                bind(waits).to(ResourceMethodInvocationHandlerProvider.class);
                resources.forEach(resource -> bind(resource).to(resource.getClass()));
            }
        });
        // Registering the instances would have Dropwizard generate a class for each.
        resources.forEach(resource -> config.register(resource.getClass()));
        return config;
    }

    private record Guards(List<Route> routes) implements DynamicFeature {
        @Override
        public void configure(ResourceInfo resource, FeatureContext context) {
            routes.stream()
                    .filter(route -> route.method().equals(resource.getResourceMethod()))
                    .forEach(route -> context.register(new RouteGuard(route)));
        }
    }

    private static final class ProblemNotes implements ContainerResponseFilter {
        @Override
        public void filter(ContainerRequestContext request, ContainerResponseContext response) {
            if (response.getEntity() instanceof Problem problem) {
                Exchange.of(request).refused(problem.code());
            }
        }
    }
}
