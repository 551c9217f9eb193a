/**
 * What {@code berth volume apply} needs beside the readers: the files of a folder, and the comparison of files with the
 * cluster. It may use {@code command}, {@code output} and {@code rest}, and sends nothing but GETs.
 */
package berth.client.volume.apply;
