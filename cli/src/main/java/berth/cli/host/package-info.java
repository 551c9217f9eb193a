/** Reads the host's mount table, for {@code dev} and {@code doctor}. Uses only the JDK. */
package berth.cli.host;
