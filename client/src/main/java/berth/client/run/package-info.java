/**
 * {@code berth run}: it holds volumes while a command runs, and stops the command if they are lost. It may use
 * {@code rest}, {@code output} and {@code host}.
 */
package berth.client.run;
