/** The audit, which retries waiting steps and compares berth with the storage. */
package berth.workflows.gc;
