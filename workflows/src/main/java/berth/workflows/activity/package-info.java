/** The activity interfaces, the typed links from steps to them, and their timeouts and retry policies. */
package berth.workflows.activity;
