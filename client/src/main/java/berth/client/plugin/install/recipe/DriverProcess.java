package berth.client.plugin.install.recipe;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One process of a driver.
 *
 * @param image absent if the command line names what to run
 * @param engineArgs for {@code podman run} or {@code docker run}, beyond those that every driver gets
 * @param mounts each like {@code SOURCE:TARGET} or {@code SOURCE:TARGET:OPTIONS}
 * @param credentials the variables that its environment file must set
 */
public record DriverProcess(
        ProcessRole role,
        @Nullable String image,
        List<String> args,
        Map<String, String> env,
        List<String> engineArgs,
        List<String> mounts,
        List<String> credentials,
        boolean privileged) {

    /** A process of which nothing is known but its role. */
    public static DriverProcess of(ProcessRole role) {
        return new DriverProcess(
                role, null, List.of(), Map.of(), List.of(), List.of(), List.of(), role.mountsVolumes());
    }

    public DriverProcess as(ProcessRole other) {
        return new DriverProcess(other, image, args, env, engineArgs, mounts, credentials, privileged);
    }

    public DriverProcess withImage(String other) {
        return new DriverProcess(role, other, args, env, engineArgs, mounts, credentials, privileged);
    }

    /** What is added comes last, where it wins. */
    public DriverProcess plus(List<String> moreArgs, Map<String, String> moreEnv, List<String> moreEngineArgs) {
        Map<String, String> merged = new LinkedHashMap<>(env);
        merged.putAll(moreEnv);
        return new DriverProcess(
                role,
                image,
                Stream.concat(args.stream(), moreArgs.stream()).toList(),
                merged,
                Stream.concat(engineArgs.stream(), moreEngineArgs.stream()).toList(),
                mounts,
                credentials,
                privileged);
    }

    public DriverProcess filled(UnaryOperator<String> fill) {
        Map<String, String> filledEnv = new LinkedHashMap<>(env);
        filledEnv.replaceAll((name, value) -> fill.apply(value));
        return new DriverProcess(
                role,
                image,
                args.stream().map(fill).toList(),
                filledEnv,
                engineArgs.stream().map(fill).toList(),
                mounts.stream().map(fill).toList(),
                credentials,
                privileged);
    }

    /** All that may have variables in it. */
    public Stream<String> texts() {
        return Stream.of(args, env.values(), engineArgs, mounts).flatMap(texts -> texts.stream());
    }
}
