/**
 * {@code berth run}: it holds volumes under a lease while a command runs, and stops the command if the lease is lost.
 * It may use {@code rest} and {@code output}.
 */
package berth.client.run;
