/**
 * What the kernel says of this host: which machine and boot it is, and who uses a volume. It reads /proc, never calls
 * the API, and never touches a volume's own mount, which may hang.
 */
package berth.client.host;
