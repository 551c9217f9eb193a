package berth.api.jersey;

import berth.api.auth.AdminOnly;
import berth.api.auth.EveryCluster;
import berth.api.auth.Open;
import berth.api.auth.Role;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.UriBuilder;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One method of a resource, as access control, parameter checks and metrics need to know it.
 *
 * @param path a template, such as {@code /v1/clusters/{cluster}/volumes}
 * @param role the least role that may call it; absent if the route is open
 */
public record ResourceRoute(
        String verb, String path, @Nullable Role role, List<Query> query, Method method) {

    /** A parameter that the route takes in its query. */
    public record Query(String name, Class<?> type, boolean adminOnly) {}

    public static List<ResourceRoute> allOf(List<?> resources) {
        return resources.stream()
                .flatMap(resource -> Stream.of(resource.getClass().getMethods()))
                .flatMap(method -> Stream.of(method.getAnnotations())
                        .map(annotation -> annotation.annotationType().getAnnotation(HttpMethod.class))
                        .filter(Objects::nonNull)
                        .map(verb -> of(verb.value(), method)))
                .sorted(Comparator.comparing(ResourceRoute::path).thenComparing(ResourceRoute::verb))
                .toList();
    }

    public boolean showsEveryCluster() {
        return method.isAnnotationPresent(EveryCluster.class);
    }

    /** JAX-RS binds the body to the one parameter that has no annotation. */
    public Optional<Class<?>> bodyType() {
        return Stream.of(method.getParameters())
                .filter(parameter -> parameter.getAnnotations().length == 0)
                .findFirst()
                .map(Parameter::getType);
    }

    @Override
    public String toString() {
        return verb + " " + path;
    }

    private static ResourceRoute of(String verb, Method method) {
        RolesAllowed roles = method.getAnnotation(RolesAllowed.class);
        if (method.isAnnotationPresent(Open.class) == (roles != null)) {
            throw new IllegalStateException(method + " must have exactly one of @RolesAllowed and @Open");
        }
        UriBuilder path = UriBuilder.fromResource(method.getDeclaringClass());
        return new ResourceRoute(
                verb,
                (method.isAnnotationPresent(Path.class) ? path.path(method) : path).toTemplate(),
                roles == null ? null : Role.parse(roles.value()[0]),
                Stream.of(method.getParameters())
                        .flatMap(parameter -> queryOf(parameter, parameter.getType()))
                        .toList(),
                method);
    }

    private static Stream<Query> queryOf(AnnotatedElement element, Class<?> type) {
        if (element.isAnnotationPresent(BeanParam.class)) {
            return Stream.of(type.getDeclaredFields()).flatMap(field -> queryOf(field, field.getType()));
        }
        return Stream.ofNullable(element.getAnnotation(QueryParam.class))
                .map(query -> new Query(query.value(), type, element.isAnnotationPresent(AdminOnly.class)));
    }
}
