/** Operations on attachments and their owners. Of the other services it may use {@code change} and {@code lookup}. */
package berth.api.service.attachment;
