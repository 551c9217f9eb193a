package berth.testkit.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.testkit.os.Folders;
import berth.testkit.os.Mounter;
import berth.testkit.rpc.Breach;
import berth.testkit.rpc.Breach.Kind;
import berth.testkit.rpc.DriverFeature;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A driver with the seeded disk {@code db}, and a caller that does as the test says, right or wrong. */
abstract class DriverFixture {
    final Path folder = Folders.temporary("berth-");
    StrictDriver driver;
    DirectCaller caller;
    String db;

    @BeforeEach
    void startUsualDriver() {
        start(DriverFeature.usual(), Mounter.SYMBOLIC_LINKS);
    }

    void restart(Set<DriverFeature> features, Mounter mounter) {
        caller.close();
        driver.close();
        start(features, mounter);
    }

    private void start(Set<DriverFeature> features, Mounter mounter) {
        driver = new StrictDriver("strict", folder.resolve("csi"), features, mounter);
        caller = new DirectCaller(driver, folder.resolve("hosts"));
        db = driver.admin().seed("db");
    }

    @AfterEach
    void stop() {
        caller.close();
        driver.close();
        Folders.delete(folder);
    }

    DirectCaller.Use on(String host) {
        return caller.use(db, host, Mode.SINGLE_NODE_WRITER);
    }

    static Status.Code codeOf(Runnable call) {
        StatusRuntimeException failure = catchThrowableOfType(StatusRuntimeException.class, call::run);
        return failure == null ? Status.Code.OK : failure.getStatus().getCode();
    }

    /** The call is refused, and adds exactly this breach to the record. */
    void assertCaught(Kind kind, Runnable call) {
        int before = driver.breaches().size();
        assertThat(codeOf(call)).isNotEqualTo(Status.Code.OK);
        assertThat(driver.breaches().stream().skip(before).map(Breach::kind)).containsExactly(kind);
    }
}
