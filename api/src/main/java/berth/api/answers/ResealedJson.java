package berth.api.answers;

import berth.api.json.Doc;

/** What a reseal did. */
public record ResealedJson(
        @Doc("How many volumes and snapshots it changed.") int resealed) {}
