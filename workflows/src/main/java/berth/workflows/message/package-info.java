/** What workflows tell each other, and their IDs. Values only. */
package berth.workflows.message;
