/**
 * {@code berth setup}: writes a host's keys, configuration and units, and starts them. It can be repeated, and never
 * replaces a key that it cannot make again.
 */
package berth.cli.setup;
