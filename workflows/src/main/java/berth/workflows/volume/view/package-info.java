/** A volume as users see it, computed from its state. It changes nothing. */
package berth.workflows.volume.view;
