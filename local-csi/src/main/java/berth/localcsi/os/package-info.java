/**
 * The host's files, mount table, loop devices and file system tools. May use {@code request}, and knows nothing of
 * stored volumes.
 */
package berth.localcsi.os;
