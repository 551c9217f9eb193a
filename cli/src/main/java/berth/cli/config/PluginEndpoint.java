package berth.cli.config;

import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.nio.file.Path;

/** {@code NAME=ENDPOINT}: berth's name for a plugin, and its socket. */
public record PluginEndpoint(String name, Path socket) {
    public static final class Parser implements ValueParser<PluginEndpoint> {
        @Override
        public PluginEndpoint parse(String text, String field) {
            int equals = text.indexOf('=');
            if (equals < 0) {
                throw new InvalidInputException(field + " " + InvalidInputException.quote(text)
                        + " is not NAME=ENDPOINT. Write it like ebs=unix:///run/csi/ebs.sock.");
            }
            return new PluginEndpoint(
                    Names.require(text.substring(0, equals).strip(), field),
                    new Parsers.Socket().parse(text.substring(equals + 1), field));
        }
    }
}
