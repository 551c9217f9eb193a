/** Sends changes to Temporal and waits for their work. It knows no particular workflow. */
package berth.api.service.change;
