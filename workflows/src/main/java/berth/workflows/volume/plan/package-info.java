/** Which step a volume owes next, and what each step's outcome means. Free of Temporal. */
package berth.workflows.volume.plan;
