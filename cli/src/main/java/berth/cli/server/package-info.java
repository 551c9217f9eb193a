/**
 * The commands that run a server process, and the flags that they share. They turn flags into settings, start the
 * parts and stop them in order; the behaviour is in the modules that they start.
 */
package berth.cli.server;
