/** A volume's memo: private fields behind named transitions. Its field names are stored data. */
package berth.workflows.volume.state;
