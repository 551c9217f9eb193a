/**
 * What all commands share: base classes, exit codes and option parsing. It may use {@code output} and {@code rest}.
 */
package berth.client.command;
