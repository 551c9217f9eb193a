/**
 * {@code berth plugin test}: takes a driver through a volume's life, and says what each failure points to. It changes
 * only the volumes that it made, through the REST API, and reads and writes them where they are mounted on this host.
 */
package berth.client.plugin.test;
