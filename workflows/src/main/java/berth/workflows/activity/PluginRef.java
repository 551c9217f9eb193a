package berth.workflows.activity;

import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import java.time.Duration;

/** The plugin that a question is for, and how long it may take to answer. */
public record PluginRef(ClusterId cluster, PluginName plugin, Duration rpcTimeout) {}
