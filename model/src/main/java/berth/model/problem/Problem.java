package berth.model.problem;

/** Why a request was turned down: a stable code for programs, and a sentence with the cause and the remedy. */
public record Problem(ProblemCode code, String detail) {}
