package berth.model.csi;

import berth.model.Ordered;
import java.util.Set;

/**
 * What one socket of a driver said about itself. Capabilities are kept as text, so that unknown ones do no harm.
 *
 * @param product the capabilities of the driver as a whole
 * @param service those of the Controller or Node service on this socket
 */
public record Fingerprint(String driver, String version, Set<String> product, Set<String> service) {
    public Fingerprint {
        product = Ordered.copy(product);
        service = Ordered.copy(service);
    }

    public boolean has(Feature feature) {
        return product.contains(feature.name()) || service.contains(feature.name());
    }
}
