/** Reads a server's flags from the command line, the environment and a YAML file. Starts nothing. */
package berth.cli.config;
