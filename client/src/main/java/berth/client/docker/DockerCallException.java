package berth.client.docker;

/** A call cannot be served. The engine shows the message to its user. */
final class DockerCallException extends RuntimeException {
    private final String text;

    DockerCallException(String text) {
        super(text);
        this.text = text;
    }

    @Override
    public String getMessage() {
        return text;
    }
}
