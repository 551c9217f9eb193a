/** A volume's workflow. Start at {@link berth.workflows.volume.plan.PublishSequence}, which has CSI's order. */
package berth.workflows.volume;
