package berth.localcsi.store;

import static berth.localcsi.request.Refusals.aborted;

import berth.localcsi.request.GrpcResponses;
import io.grpc.Context;
import io.grpc.Status;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Named locks among all threads and processes that use one root. Each is a byte of one file, so the kernel frees the
 * locks of a process that dies and nothing is left to clean up.
 */
public final class FileLocks implements AutoCloseable {
    private static final Duration WAIT_LIMIT = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(3);

    // POSIX drops all of a process's locks on a file when any descriptor of it closes, so a JVM opens it once.
    private static final Map<Path, FileLocks> OPEN = new HashMap<>();

    private final Path file;
    private final FileChannel channel;
    private int users;

    private FileLocks(Path file) throws IOException {
        this.file = file;
        this.channel = FileChannel.open(
                file,
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    static FileLocks open(Path realFile) throws IOException {
        synchronized (OPEN) {
            FileLocks locks = OPEN.get(realFile);
            if (locks == null) {
                locks = new FileLocks(realFile);
                OPEN.put(realFile, locks);
            }
            locks.users++;
            return locks;
        }
    }

    public <T> T holding(String name, GrpcResponses.Handler<T> work) throws IOException {
        FileLock lock = acquire(name);
        try {
            // Checked under the lock: a call that was given up while it queued may have been undone already.
            requireStillWanted();
            return work.handle();
        } finally {
            lock.release();
        }
    }

    /** Does nothing if someone holds the lock. */
    public void ifFree(String name, GrpcResponses.Task task) throws IOException {
        FileLock lock = tryLock(position(name));
        if (lock != null) {
            try {
                task.run();
            } finally {
                lock.release();
            }
        }
    }

    private static long position(String name) {
        return ByteBuffer.wrap(RecordIds.digest(name)).getLong() >>> 2;
    }

    private FileLock acquire(String name) throws IOException {
        long position = position(name);
        long began = System.nanoTime();
        while (true) {
            FileLock lock = tryLock(position);
            if (lock != null) {
                return lock;
            }
            requireStillWanted();
            if (System.nanoTime() - began > WAIT_LIMIT.toNanos()) {
                throw aborted("Another call on " + name + " is still running. Try again.");
            }
            // A blocking lock() cannot be given up without closing the shared channel.
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    private @Nullable FileLock tryLock(long position) throws IOException {
        try {
            return channel.tryLock(position, 1, false);
        } catch (OverlappingFileLockException heldInThisJvm) {
            return null;
        }
    }

    private static void requireStillWanted() {
        if (Context.current().isCancelled()) {
            throw Status.CANCELLED.withDescription("The caller gave up.").asRuntimeException();
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (OPEN) {
            if (--users == 0) {
                OPEN.remove(file);
                channel.close();
            }
        }
    }
}
