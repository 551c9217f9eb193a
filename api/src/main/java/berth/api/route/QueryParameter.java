package berth.api.route;

import berth.api.json.Doc;
import berth.api.json.Field;
import jakarta.ws.rs.QueryParam;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.List;

/** A parameter that a route takes in its query. */
public record QueryParameter(String name, Type type, String doc, boolean adminOnly) {

    static QueryParameter of(Parameter parameter) {
        Doc doc = parameter.getAnnotation(Doc.class);
        return new QueryParameter(
                parameter.getAnnotation(QueryParam.class).value(),
                parameter.getParameterizedType(),
                doc == null ? "" : doc.value(),
                parameter.isAnnotationPresent(AdminOnly.class));
    }

    boolean isRepeatable() {
        return Field.rawOf(type) == List.class;
    }
}
