/**
 * Finds, installs and runs the Temporal CLI's server, puts TLS in front of it, and reads or sets a namespace's
 * retention. Knows no workflow.
 */
package berth.cli.temporal;
