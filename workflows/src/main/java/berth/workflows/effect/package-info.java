/** What is known of a call: whether it took effect, how it keeps failing, and whether it can still land. */
package berth.workflows.effect;
