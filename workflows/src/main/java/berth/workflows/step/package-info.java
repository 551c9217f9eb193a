/** The inputs, replies and failures of activities. Values only. */
package berth.workflows.step;
