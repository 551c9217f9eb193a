/**
 * The ways to put a stored volume at a path: bind mounts, symbolic links and loop devices. May use {@code store} and
 * the packages below it.
 */
package berth.localcsi.mount;
