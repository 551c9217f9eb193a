package berth.model.rest.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** What a reseal did. */
public record ResealedJson(
        @JsonPropertyDescription("How many volumes and snapshots it changed.")
        int resealed) {}
