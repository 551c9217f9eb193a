/**
 * Reads volume files into the bodies of PUT requests, starting at {@link berth.files.VolumeFiles}. It reads only the
 * streams that it is given, and evaluates nothing.
 */
package berth.files;
