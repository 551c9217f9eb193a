package berth.localcsi;

import static berth.localcsi.Refusals.invalid;

import io.grpc.StatusRuntimeException;

/** What this instance can honestly serve, given its privileges and the tools installed. */
record Abilities(boolean canMount) {
    void require(Backing backing, Access access) {
        if (!canMount && access.forbidsWrites()) {
            throw needsMounts("Read-only access");
        }
        if (!canMount && !access.flags().isEmpty()) {
            throw needsMounts("A mount flag");
        }
        if (!access.group().isEmpty()) {
            MountGroup.resolve(access.group());
        }
        if (backing == Backing.IMAGE) {
            requireImage(access);
        } else if (access.block()) {
            throw invalid("A directory cannot be a block device. Create the volume with the parameter backing=image.");
        } else if (!MountFlags.perFileSystem(access.flags()).isEmpty()) {
            throw invalid("A directory takes no file system options among its mount flags. "
                    + "Remove them, or create the volume with the parameter backing=image.");
        }
    }

    void requireReadOnly() {
        if (!canMount) {
            throw needsMounts("Read-only access");
        }
    }

    boolean servesImages() {
        return canMount && LoopDevices.available();
    }

    private void requireImage(Access access) {
        if (!canMount) {
            throw needsMounts("backing=image");
        }
        if (!servesImages()) {
            throw invalid("backing=image needs losetup and /dev/loop-control. In a container, share the host's /dev.");
        }
        if (!access.block()) {
            FileSystemType.named(access.fsType()).requireInstalled();
        }
    }

    static StatusRuntimeException needsMounts(String what) {
        return invalid(what + " needs real mounts, and this driver may only make symbolic links. Run it as root.");
    }
}
