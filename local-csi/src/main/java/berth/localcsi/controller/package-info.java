/**
 * CSI's Controller service: volumes, snapshots, and which nodes may use a volume. May use any package of the driver
 * but its root and {@code node}.
 */
package berth.localcsi.controller;
