/**
 * Volumes and snapshots on disk: the folder layout, the records and their locks. A record's fields are the stored
 * format. May use {@code request} and {@code os}.
 */
package berth.localcsi.store;
