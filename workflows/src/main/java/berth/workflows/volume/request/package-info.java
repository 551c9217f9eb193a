/** What is sent to a volume's workflow. Values only. */
package berth.workflows.volume.request;
