package berth.workflows.volume.view;

import berth.model.id.AttachmentName;
import berth.model.id.PluginName;
import berth.workflows.entity.EarlierExecution;
import org.jspecify.annotations.Nullable;

/** What an attachment's answer links to. {@code queuedBehind} is absent unless another attachment is in its way. */
public record AttachmentLinks(
        PluginName plugin,
        @Nullable EarlierExecution stepsIn,
        @Nullable AttachmentName queuedBehind) {}
