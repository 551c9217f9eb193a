/** A strict CSI driver for tests, and its simulated storage. Shares only the wire format with berth. */
package berth.testkit.driver;
