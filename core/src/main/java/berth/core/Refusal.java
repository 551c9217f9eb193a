package berth.core;

import berth.core.text.Kebab;
import berth.core.view.AttachmentView;
import org.jspecify.annotations.Nullable;

/** A request was turned down. The message is fit to show as it is. */
public final class Refusal extends RuntimeException {
    private static final int NOT_FOUND = 404;

    private final Problem problem;
    private final int status;
    private final @Nullable AttachmentView attachment;

    public Refusal(Problem problem) {
        this(problem, problem.code().status(), null);
    }

    private Refusal(Problem problem, int status, @Nullable AttachmentView attachment) {
        super(problem.detail(), null, false, false);
        this.problem = problem;
        this.status = status;
        this.attachment = attachment;
    }

    /** The same refusal for a thing that the URL names, not the body. */
    public Refusal asNotFound() {
        return new Refusal(problem, NOT_FOUND, attachment);
    }

    public Refusal about(AttachmentView failed) {
        return new Refusal(problem, status, failed);
    }

    public Problem problem() {
        return problem;
    }

    public int status() {
        return status;
    }

    public String code() {
        return Kebab.of(problem.code());
    }

    public @Nullable AttachmentView attachment() {
        return attachment;
    }
}
