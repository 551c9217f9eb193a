/** A class's workflow and its interface. */
package berth.workflows.volumeclass;
