/** Why work is unfinished, as sentences for users. Free of Temporal. */
package berth.workflows.progress;
