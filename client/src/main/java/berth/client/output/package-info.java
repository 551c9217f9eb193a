/** Tables, cell formats and progress for a terminal. It may use {@code rest}, to poll a change's progress. */
package berth.client.output;
