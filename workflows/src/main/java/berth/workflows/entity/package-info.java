/** What every long-lived workflow has: its state, the revision of its rules and its unsent Signals. Free of Temporal. */
package berth.workflows.entity;
