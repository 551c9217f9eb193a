package berth.files;

/** A file cannot be applied. The message gives the file, the line, the cause and the remedy, and never a secret. */
public final class VolumeFileException extends RuntimeException {
    VolumeFileException(String message) {
        super(message);
    }
}
