package berth.client.plugin.install.recipe;

import java.util.Locale;

/** What one process of a driver serves. */
public enum ProcessRole {
    /** No CSI service: something that the node plugin needs beside it, such as a mount daemon. */
    HELPER,
    /** Both services, on one socket. */
    PLUGIN,
    NODE,
    CONTROLLER;

    /** Its key in a recipe. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean servesNode() {
        return this == PLUGIN || this == NODE;
    }

    public boolean mountsVolumes() {
        return this != CONTROLLER;
    }
}
