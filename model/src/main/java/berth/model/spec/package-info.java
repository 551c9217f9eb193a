/** What users ask volumes and attachments to be. */
package berth.model.spec;
