/**
 * The activities that call a plugin's Node service, and the host's side of them: the data folder and the mount table.
 * Nothing here mounts, unmounts or deletes recursively.
 */
package berth.activities.node;
