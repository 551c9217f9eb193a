package berth.localcsi.mount;

import static berth.localcsi.request.Refusals.invalid;

import berth.localcsi.os.FileSystemType;
import berth.localcsi.os.LoopDevices;
import berth.localcsi.os.MountGroup;
import berth.localcsi.request.Access;
import berth.localcsi.request.AllowedMountFlags;
import berth.localcsi.request.Backing;
import io.grpc.StatusRuntimeException;

/** Refuses the kinds of access that this process's privileges and the installed tools do not allow. */
public record HostSupport(boolean canMount) {
    public void require(Backing backing, Access access) {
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
        } else if (!AllowedMountFlags.perFileSystem(access.flags()).isEmpty()) {
            throw invalid("A directory takes no file system options among its mount flags. "
                    + "Remove them, or create the volume with the parameter backing=image.");
        }
    }

    public void requireReadOnly() {
        if (!canMount) {
            throw needsMounts("Read-only access");
        }
    }

    public boolean servesImages() {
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

    public static StatusRuntimeException needsMounts(String what) {
        return invalid(what + " needs real mounts, and this driver may only make symbolic links. Run it as root.");
    }
}
