/**
 * Finds, installs and runs Temporal's development server, and reads or sets a namespace's retention. Knows no
 * workflow.
 */
package berth.cli.temporal;
