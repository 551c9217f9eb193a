package berth.client.docker;

import static berth.model.text.InvalidInputException.quote;

import berth.client.output.TerminalText;
import berth.client.rest.ApiException;
import berth.client.rest.ClientJson;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Docker's volume plugin protocol: its calls and their JSON. */
final class VolumeDriverProtocol {
    private static final int LONGEST_ID = 256;
    private static final String GET = "/VolumeDriver.Get";

    /** {@code undo} takes back what the call did, for an engine that left before the answer. */
    record Reply(int status, Map<String, ?> body, Runnable undo) {
        Reply(int status, Map<String, ?> body) {
            this(status, body, () -> {});
        }

        static Reply error(int status, String message) {
            return new Reply(status, Map.of("Err", TerminalText.printable(message)));
        }
    }

    private final VolumeCalls volumes;
    private final MountCalls mounts;
    private final Duration callTimeout;
    private final Consumer<String> log;

    VolumeDriverProtocol(VolumeCalls volumes, MountCalls mounts, Duration callTimeout, Consumer<String> log) {
        this.volumes = volumes;
        this.mounts = mounts;
        this.callTimeout = callTimeout;
        this.log = log;
    }

    /** {@code abandoned} tells a call that waits when to give up. */
    Reply reply(String call, byte[] body, BooleanSupplier abandoned) {
        try {
            return dispatch(call, parse(body), new CallDeadline(callTimeout, abandoned));
        } catch (RuntimeException e) {
            boolean expected = e instanceof DockerCallException
                    || e instanceof ApiException
                    || e instanceof InvalidInputException
                    || e instanceof UncheckedIOException;
            String message = expected ? String.valueOf(e.getMessage()) : "The plugin has a fault: " + e;
            // Docker asks every plugin about every name, so a Get that fails is not worth a line in the log.
            if (!expected || !call.equals(GET)) {
                log.accept(call + " failed. " + message);
            }
            // Podman takes any 200 for a success, whatever Err says.
            return Reply.error(500, message);
        }
    }

    private Reply dispatch(String call, Map<String, Object> request, CallDeadline deadline) {
        Map<String, Object> answer = new TreeMap<>(Map.of("Err", ""));
        switch (call) {
            case "/Plugin.Activate" -> {
                return new Reply(200, Map.of("Implements", List.of("VolumeDriver")));
            }
            case "/VolumeDriver.Capabilities" -> {
                return new Reply(200, Map.of("Capabilities", Map.of("Scope", "global")));
            }
            case "/VolumeDriver.Create" -> volumes.create(name(request), options(request), deadline);
            case "/VolumeDriver.Remove" -> volumes.remove(name(request), deadline);
            case GET -> {
                Map<String, Object> volume = entry(name(request));
                volume.put("Status", volumes.status(name(request)));
                answer.put("Volume", volume);
            }
            case "/VolumeDriver.List" ->
                answer.put("Volumes", volumes.list().stream().map(this::entry).toList());
            case "/VolumeDriver.Path" -> answer.put("Mountpoint", path(name(request)));
            case "/VolumeDriver.Unmount" -> mounts.unmount(name(request), id(request));
            case "/VolumeDriver.Mount" -> {
                answer.put("Mountpoint", mounts.mount(name(request), id(request), deadline));
                return new Reply(200, answer, () -> mounts.unmount(name(request), id(request)));
            }
            default -> {
                return Reply.error(404, quote(call) + " is not a call of Docker's volume plugin protocol.");
            }
        }
        return new Reply(200, answer);
    }

    private String path(String volume) {
        return mounts.path(volume).orElseGet(() -> {
            volumes.status(volume);
            return "";
        });
    }

    private Map<String, Object> entry(String volume) {
        Map<String, Object> entry = new TreeMap<>(Map.of("Name", volume));
        mounts.path(volume).ifPresent(path -> entry.put("Mountpoint", path));
        return entry;
    }

    private static Map<String, Object> parse(byte[] body) {
        try {
            // Docker and Podman send a call that takes no arguments with no body, or with null.
            return new String(body, StandardCharsets.UTF_8).isBlank() ? Map.of() : ClientJson.readMap(body);
        } catch (IOException e) {
            throw new DockerCallException("The request's body is not JSON.");
        }
    }

    private static String name(Map<String, Object> request) {
        if (!(request.get("Name") instanceof String name)) {
            throw new DockerCallException("The request has no Name. Send one like {\"Name\": \"db\"}.");
        }
        return Names.require(name, "Volume");
    }

    private static String id(Map<String, Object> request) {
        String id = Objects.toString(request.get("ID"), "");
        if (id.length() > LONGEST_ID) {
            throw new DockerCallException("The request's ID has over " + LONGEST_ID + " characters.");
        }
        return id;
    }

    private static Map<String, String> options(Map<String, Object> request) {
        if (!(Objects.requireNonNullElse(request.get("Opts"), Map.of()) instanceof Map<?, ?> given)
                || given.values().stream().anyMatch(value -> value instanceof Map || value instanceof List)) {
            throw new DockerCallException("Opts must be an object of strings.");
        }
        Map<String, String> options = new TreeMap<>();
        given.forEach((key, value) -> options.put(key.toString(), Objects.toString(value, "")));
        return options;
    }
}
