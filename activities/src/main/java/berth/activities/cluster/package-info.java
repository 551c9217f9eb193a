/**
 * The cluster worker's activities that act on Temporal itself. They read and signal workflows through their interfaces,
 * and call no plugin.
 */
package berth.activities.cluster;
