/**
 * {@code berth doctor}: checks of Temporal, the clock, plugin sockets and the data folder, each with a fix. A check
 * changes no volume and no file.
 */
package berth.cli.doctor;
