package berth.model.rest;

import berth.model.problem.ProblemCode;
import berth.model.rest.volume.AttachmentJson;
import berth.model.text.Kebab;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** An RFC 9457 problem document. Its {@code type} is the default, so its title is the status's own. */
public record ProblemJson(
        String title,
        int status,
        @JsonPropertyDescription("Stable, for programs.") String code,

        @JsonPropertyDescription("The cause and the remedy, for people.")
        String detail,

        @JsonPropertyDescription("The attachment that failed, with its lastError.") @Nullable
        AttachmentJson attachment) {
    public static final String MEDIA_TYPE = "application/problem+json";

    public boolean is(ProblemCode other) {
        return Kebab.of(other).equals(code);
    }
}
