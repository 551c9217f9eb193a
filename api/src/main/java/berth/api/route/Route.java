package berth.api.route;

import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One method of a resource. Access control, parameter checks, metrics and the OpenAPI document all work from this.
 *
 * @param path a template, such as {@code /v1/clusters/{cluster}/volumes}
 * @param needs absent if the route is open
 */
public record Route(String verb, String path, @Nullable Needs needs, Method method) {

    public static List<Route> allOf(List<?> resources) {
        return resources.stream()
                .flatMap(resource -> Arrays.stream(resource.getClass().getMethods()))
                .flatMap(method -> verbOf(method).map(verb -> of(verb, method)).stream())
                .sorted(Comparator.comparing(Route::path).thenComparing(Route::verb))
                .toList();
    }

    public boolean isChange() {
        return !verb.equals(HttpMethod.GET);
    }

    public List<QueryParameter> queryParameters() {
        List<QueryParameter> all = new ArrayList<>();
        for (Parameter parameter : method.getParameters()) {
            if (parameter.isAnnotationPresent(QueryParam.class)) {
                all.add(QueryParameter.of(parameter));
            } else if (parameter.getType() == Paging.class) {
                all.addAll(List.of(Paging.LIMIT, Paging.AFTER));
            }
        }
        if (isChange()) {
            all.add(ContextParameters.WAIT);
        }
        return all;
    }

    public Optional<Class<?>> bodyType() {
        return Arrays.stream(method.getParameters())
                .filter(p -> Stream.of(PathParam.class, QueryParam.class, Context.class)
                        .noneMatch(p::isAnnotationPresent))
                .findFirst()
                .map(Parameter::getType);
    }

    @Override
    public String toString() {
        return verb + " " + path;
    }

    private static Route of(String verb, Method method) {
        String path = "/" + pathOf(method.getDeclaringClass()) + "/" + pathOf(method);
        Route route = new Route(
                verb, path.replaceAll("/+", "/").replaceAll("(?<=.)/$", ""), method.getAnnotation(Needs.class), method);
        if (method.isAnnotationPresent(Open.class) == (route.needs() != null)) {
            throw new IllegalStateException(route + " must have exactly one of @Needs and @Open");
        }
        return route;
    }

    private static Optional<String> verbOf(Method method) {
        return Arrays.stream(method.getAnnotations())
                .map(annotation -> annotation.annotationType().getAnnotation(HttpMethod.class))
                .filter(Objects::nonNull)
                .map(HttpMethod::value)
                .findFirst();
    }

    private static String pathOf(AnnotatedElement element) {
        Path path = element.getAnnotation(Path.class);
        return path == null ? "" : path.value();
    }
}
