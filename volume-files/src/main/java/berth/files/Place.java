package berth.files;

/** A line of a file, counted from 1. */
record Place(String file, int line) {
    VolumeFileException error(String message) {
        return new VolumeFileException(this + ": " + message);
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }
}
