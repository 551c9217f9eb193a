package berth.cli.e2e;

import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Ends what a scenario or a group has started on the shared stack. Dozens of idle workers would starve the rest. */
final class ProcessScope implements BeforeAllCallback, AfterAllCallback, BeforeEachCallback, AfterEachCallback {
    private static final ExtensionContext.Namespace SCOPES = ExtensionContext.Namespace.create(ProcessScope.class);

    @Override
    public void beforeAll(ExtensionContext context) {
        context.getStore(SCOPES)
                .put(context.getUniqueId(), SharedStack.get().stack.openScope());
    }

    @Override
    public void afterAll(ExtensionContext context) {
        context.getStore(SCOPES).remove(context.getUniqueId(), Runnable.class).run();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        beforeAll(context);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        afterAll(context);
    }
}
