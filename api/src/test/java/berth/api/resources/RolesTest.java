package berth.api.resources;

import static berth.api.auth.Role.ADMIN;
import static berth.api.auth.Role.READER;
import static berth.api.auth.Role.USER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.api.auth.Role;
import berth.api.auth.TokensFile;
import berth.api.testing.HttpReply;
import berth.api.testing.RawConnection;
import berth.api.testing.TestServers;
import berth.api.testing.UnconnectedApi;
import jakarta.ws.rs.GET;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Every route against every role. The rules are written out here apart from the code, so a new route or flag fails
 * until someone has decided who may use it.
 */
class RolesTest {
    private static final String CLUSTER = "/v1/clusters/{cluster}";
    private static final List<String> OPEN = List.of(
            "GET /",
            "GET /assets/{file}",
            "GET /assets/directives/repeat.js",
            "GET /docs",
            "GET /healthz",
            "GET /openapi.json");

    private static final Map<Role, String> RULES = Map.of(
            READER, """
            GET /metrics
            GET /v1/clusters
            GET ~
            GET ~/recovery
            GET ~/status
            GET ~/usage
            GET ~/search
            GET ~/schedules
            GET ~/schedules/{schedule}
            GET ~/plugins/{plugin}/snapshots
            GET ~/volumes/{volume}/overview
            GET ~/attachments
            GET ~/classes
            GET ~/classes/{class}
            GET ~/plugins/{plugin}/settings
            GET ~/nodes
            GET ~/nodes/{node}
            GET ~/owners
            GET ~/owners/{owner}
            GET ~/plugins
            GET ~/plugins/{plugin}
            GET ~/plugins/{plugin}/capacity
            GET ~/plugins/{plugin}/volumes
            GET ~/snapshots
            GET ~/snapshots/{snapshot}
            GET ~/volumes
            GET ~/volumes/{volume}
            GET ~/volumes/{volume}/attachments/{attachment}
            GET ~/volumes/{volume}/stats
            GET ~/volumes/{volume}/timeline
            """,
            USER, """
            PUT ~/owners/{owner}
            DELETE ~/owners/{owner}
            PUT ~/snapshots/{snapshot}
            PUT ~/volumes/{volume}
            POST ~/volumes/{volume}/revert
            DELETE ~/volumes/{volume}
            PUT ~/volumes/{volume}/attachments/{attachment}
            DELETE ~/volumes/{volume}/attachments/{attachment}
            """,
            ADMIN, """
            GET ~/backup
            PUT ~/schedules/{schedule}
            DELETE ~/schedules/{schedule}
            DELETE ~/snapshots/{snapshot}?destroy=true
            PUT ~/classes/{class}
            DELETE ~/classes/{class}
            PUT ~/plugins/{plugin}/settings
            PUT ~/freeze
            DELETE ~/freeze
            POST ~/restore
            POST ~/restore?dryRun=true
            POST ~/gc
            DELETE ~/nodes/{node}
            PUT ~/nodes/{node}/drain
            DELETE ~/nodes/{node}/drain
            PUT ~/nodes/{node}/fence
            PUT ~/nodes/{node}/fence?force=true
            DELETE ~/nodes/{node}/fence
            POST ~/secrets/reseal
            DELETE ~/snapshots/{snapshot}
            DELETE ~/snapshots/{snapshot}?force=true
            DELETE ~/volumes/{volume}?destroy=true
            DELETE ~/volumes/{volume}?force=true
            DELETE ~/volumes/{volume}/attachments/{attachment}?force=true
            POST ~/volumes/{volume}/recover
            """);

    private static final Map<Role, String> TOKENS = new EnumMap<>(Role.class);
    private static String adminOfAnotherCluster;
    private static UnconnectedApi api;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("tokens");
        for (Role role : Role.values()) {
            TOKENS.put(role, TokensFile.add(file, null, role, List.of()));
        }
        adminOfAnotherCluster = TokensFile.add(file, null, ADMIN, List.of("another"));
        api = new UnconnectedApi(file);
    }

    @AfterAll
    static void stop() throws IOException {
        api.close();
    }

    @Test
    void everyRouteAndEveryFlagHasARule() {
        Stream<String> served = api.routes().stream()
                .flatMap(route -> Stream.concat(
                        Stream.of(route.toString()),
                        route.query().stream()
                                .filter(parameter -> parameter.type() == boolean.class)
                                .map(flag -> route + "?" + flag.name() + "=true")));
        Stream<String> ruled =
                Stream.concat(OPEN.stream(), Stream.of(Role.values()).flatMap(RolesTest::routesOf));
        assertThat(served).containsExactlyInAnyOrderElementsOf(ruled.toList());
    }

    @ParameterizedTest
    @EnumSource(Role.class)
    void aRouteLetsInItsRoleAndThoseAbove(Role least) {
        routesOf(least).forEach(route -> {
            assertThat(ask(route, "").status()).as(route + " without a token").isEqualTo(401);
            TOKENS.forEach((role, token) -> assertThat(ask(route, token).status())
                    .as(route + " as " + role)
                    .isEqualTo(role.compareTo(least) >= 0 ? 400 : 403));
            assertThat(ask(route, adminOfAnotherCluster).status())
                    .as(route + " from another cluster")
                    .isEqualTo(route.equals("GET /v1/clusters") ? 400 : 403);
        });
    }

    @Test
    void openRoutesNeedNoToken() {
        for (String route : OPEN) {
            assertThat(RawConnection.ask(api.uri(), route.replace("{file}", "console.js"), "")
                            .status())
                    .as(route)
                    .isEqualTo(route.equals("GET /healthz") ? 503 : 200);
        }
    }

    @Test
    void aRouteWithoutARuleKeepsTheApiFromStarting() {
        class Forgetful {
            @GET
            public void secrets() {}
        }
        assertThatThrownBy(() -> TestServers.start(TestServers.settings(null), new Forgetful()))
                .hasMessageContaining("@RolesAllowed");
    }

    private static Stream<String> routesOf(Role role) {
        return RULES.get(role).replace("~", CLUSTER).lines();
    }

    /** An unknown parameter is refused just after the rights are checked, so 400 means "let in" and nothing is done. */
    private static HttpReply ask(String route, String token) {
        String request = route.replaceAll("[{}]", "") + (route.contains("?") ? "&" : "?") + "unknown=1";
        return RawConnection.ask(api.uri(), request, "", "Authorization: Bearer " + token);
    }
}
