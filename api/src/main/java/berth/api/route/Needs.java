package berth.api.route;

import berth.api.access.Role;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The least role that may call a route. A route with neither this nor {@link Open} keeps the API from starting. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Needs {
    Role value();

    /** Whether the answer tells of all clusters, so that a token for some of them is too little. */
    boolean everyCluster() default false;
}
