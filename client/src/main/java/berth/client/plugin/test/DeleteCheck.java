package berth.client.plugin.test;

import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.model.problem.ProblemCode;
import berth.model.rest.cluster.ForeignVolumeJson;
import java.time.Duration;
import java.util.List;

/** The last check, which is also the clean-up: removes all that the run made, and asks the storage if it is gone. */
record DeleteCheck(ApiClient api, String plugin, Scratch scratch, Diagnosis diagnosis, Waiter waiter) {
    /** Some storage goes on listing a volume for a moment after it has accepted the delete. */
    private static final int LISTINGS = 10;

    private static final Duration BETWEEN_LISTINGS = Duration.ofSeconds(1);

    Verdict run() {
        List<RuntimeException> failures = scratch.removeAll();
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
        if (scratch.keepsData()) {
            return Verdict.skipped("The volume is forgotten, and its data is kept.");
        }
        if (scratch.externalIds().isEmpty()) {
            return Verdict.skipped("No volume became ready, and none is left.");
        }
        try {
            return compareWithStorage();
        } catch (ApiException e) {
            return Verdict.unverified(
                    e.is(ProblemCode.MISSING_CAPABILITY)
                            ? "The driver answered OK. It lists no volumes, so look in the storage."
                            : "The driver answered OK, and its list could not be read. " + e.getMessage());
        }
    }

    private Verdict compareWithStorage() {
        List<String> listed = stillListed();
        for (int listing = 1; listing < LISTINGS && !listed.isEmpty() && !waiter.interrupted(); listing++) {
            waiter.pause(BETWEEN_LISTINGS);
            listed = stillListed();
        }
        return listed.isEmpty()
                ? Verdict.passed("The driver no longer lists them")
                : Verdict.failed(
                        "The driver still lists " + String.join(", ", listed) + ". Delete that by hand.",
                        diagnosis.dataKept());
    }

    private List<String> stillListed() {
        return api.list(ApiRoute.plugin(plugin).then("volumes", ForeignVolumeJson.class)).stream()
                .map(ForeignVolumeJson::externalId)
                .filter(scratch.externalIds()::contains)
                .toList();
    }
}
