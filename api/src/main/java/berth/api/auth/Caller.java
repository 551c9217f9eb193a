package berth.api.auth;

import berth.api.problem.ProblemException;
import berth.model.text.InvalidInputException;
import java.security.Principal;
import java.util.List;

/**
 * Who is asking.
 *
 * @param clusters those that the caller may use; none means all
 */
public record Caller(String name, Role role, List<String> clusters) implements Principal {
    public Caller {
        clusters = List.copyOf(clusters);
    }

    @Override
    public String getName() {
        return name;
    }

    public boolean mayUse(String cluster) {
        return clusters.isEmpty() || clusters.contains(cluster);
    }

    public void require(Role needed, String action) {
        if (!role.includes(needed)) {
            throw forbidden(action + " needs the " + needed + " role, and token " + name + " has the " + role
                    + " role. Use a token made with --role " + needed + ".");
        }
    }

    public void requireCluster(String cluster) {
        if (!mayUse(cluster)) {
            throw forbidden("Token " + name + " is for " + String.join(", ", clusters) + ", not for cluster "
                    + InvalidInputException.quote(cluster) + ". Use a token for that cluster.");
        }
    }

    public void requireEveryCluster(String action) {
        if (!clusters.isEmpty()) {
            throw forbidden(action + " shows every cluster, and token " + name + " is for "
                    + String.join(", ", clusters) + ". Use a token made without --cluster.");
        }
    }

    private static ProblemException forbidden(String detail) {
        return new ProblemException(403, "forbidden", detail);
    }
}
