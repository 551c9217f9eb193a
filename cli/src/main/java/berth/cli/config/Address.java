package berth.cli.config;

import berth.io.StartupException;
import berth.model.text.InvalidInputException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code HOST:PORT}. An IPv6 host is written in brackets, and kept without them. */
public record Address(String host, int port) {
    private static final Pattern FORM = Pattern.compile("(?:\\[([0-9A-Fa-f:.]+)]|([A-Za-z0-9._-]+)):(\\d{1,5})");
    private static final int HIGHEST_PORT = 65_535;

    public InetSocketAddress resolve() {
        return new InetSocketAddress(host, port);
    }

    /** Throws {@link StartupException} about {@code flag} if nothing can listen here. */
    public void requireFree(String flag) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(resolve());
        } catch (IOException e) {
            throw cannotListen(flag, e);
        }
    }

    public StartupException cannotListen(String flag, IOException why) {
        return new StartupException(
                "Cannot listen on " + this + " (" + why.getMessage() + "). Stop what uses it, or choose another " + flag
                        + ".",
                why);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    public static final class Parser implements ValueParser<Address> {
        @Override
        public Address parse(String text, String field) {
            Matcher parts = FORM.matcher(text.strip());
            if (!parts.matches()) {
                throw new InvalidInputException(field + " " + InvalidInputException.quote(text)
                        + " is not HOST:PORT. Write it like 127.0.0.1:7070 or [::1]:7070.");
            }
            String host = parts.group(1) == null ? parts.group(2) : parts.group(1);
            return new Address(host, new PortParser().parse(parts.group(3), field));
        }
    }

    public static final class PortParser implements ValueParser<Integer> {
        @Override
        public Integer parse(String text, String field) {
            int port = text.strip().matches("\\d{1,5}") ? Integer.parseInt(text.strip()) : 0;
            if (port < 1 || port > HIGHEST_PORT) {
                throw new InvalidInputException(
                        field + " " + InvalidInputException.quote(text) + " is not a port. Use 1 to 65535.");
            }
            return port;
        }
    }
}
