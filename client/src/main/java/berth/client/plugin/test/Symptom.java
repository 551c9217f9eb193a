package berth.client.plugin.test;

import static berth.client.output.CellFormat.text;

import berth.client.output.CellFormat;
import berth.client.rest.ApiException;
import berth.model.csi.Code;
import berth.model.csi.CsiRpc;
import berth.model.rest.common.CallErrorJson;
import berth.model.rest.common.ProgressJson;
import berth.model.rest.volume.AttachmentJson;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a request failed, or what held it up. A field that is not known is empty.
 *
 * @param problem the API's problem code
 * @param rpc the CSI call that failed or was still running
 * @param code the gRPC status that the call last failed with
 */
record Symptom(String detail, String problem, String rpc, String code, String waitingFor) {
    private static final List<String> RPCS =
            Arrays.stream(CsiRpc.values()).map(CsiRpc::wireName).toList();
    private static final List<String> CODES =
            Arrays.stream(Code.values()).map(Code::name).toList();
    private static final Pattern BETWEEN_WORDS = Pattern.compile("\\W+");

    /** Only a failed attachment has its call as fields. Other refusals name it before they quote the driver. */
    static Symptom of(ApiException refusal) {
        String detail = refusal.getMessage();
        String problem = text(refusal.problem().code());
        AttachmentJson attachment = refusal.problem().attachment();
        CallErrorJson error = attachment == null ? null : attachment.lastError();
        return error == null
                ? new Symptom(detail, problem, firstOf(RPCS, detail), firstOf(CODES, detail), "")
                : new Symptom(quoting(error, detail), problem, error.rpc(), error.code(), "");
    }

    /** {@code preface} says why the wait ended. */
    static Symptom unfinished(String preface, @Nullable ProgressJson progress) {
        if (progress == null) {
            return new Symptom(preface, "", "", "", "");
        }
        CallErrorJson error = progress.lastError();
        String detail = (preface + " " + text(progress.reason())).strip();
        String waitingFor = text(progress.waitingFor());
        return error == null
                ? new Symptom(detail, "", text(progress.step()), "", waitingFor)
                : new Symptom(quoting(error, detail), "", text(error.rpc()), error.code(), waitingFor);
    }

    private static String quoting(CallErrorJson error, String detail) {
        return detail.contains(error.message()) ? detail : detail + " The last error was " + CellFormat.error(error);
    }

    private static String firstOf(List<String> names, String text) {
        return BETWEEN_WORDS
                .splitAsStream(text)
                .filter(names::contains)
                .findFirst()
                .orElse("");
    }
}
