package berth.workflows.entity;
/** State whose transitions note that the memo must be written again. Each write is a command, and so is replayed. */
public abstract class Tracked {
    private transient boolean changed;

    /** Whether anything has changed since this was last asked. */
    public boolean takeChanged() {
        boolean was = changed;
        changed = false;
        return was;
    }

    protected final void changed() {
        changed = true;
    }
}
