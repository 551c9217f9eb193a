/** What audits, timelines and drivers' statistics report. */
package berth.model.report;
