/**
 * Reads PersistentVolumes and claims, with the classes, secrets and snapshots that they refer to. It may use {@code
 * syntax} and {@code definition}.
 */
package berth.files.kubernetes;
