package berth.files.syntax;

/** A file cannot be applied. The message gives the file, the line, the cause and the remedy, and never a secret. */
public final class VolumeFileException extends RuntimeException {
    public VolumeFileException(String message) {
        super(message);
    }
}
