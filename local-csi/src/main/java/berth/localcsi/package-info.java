/**
 * The built-in CSI driver. This package starts and stops its server. The driver shares only the wire format with the
 * orchestrator.
 */
package berth.localcsi;
