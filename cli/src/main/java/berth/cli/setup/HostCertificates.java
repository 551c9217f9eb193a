package berth.cli.setup;

import static berth.cli.setup.FileAccess.API;
import static berth.cli.setup.FileAccess.EVERYONE;
import static berth.cli.setup.FileAccess.ROOT;

import berth.io.StartupException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.x509.Certificate;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;

/** The control host's authority and what it has signed. A certificate is replaced only if it no longer fits. */
record HostCertificates(HostFiles files, Instant now) {
    private static final Duration RENEWAL = Duration.ofDays(365);

    /** Makes the authority, unless there is one. */
    void authority() throws IOException {
        if (files.read("ca.crt").isEmpty()) {
            try {
                KeyPair key = CertificateIssuer.newKey();
                files.put("ca.key", Pem.key(key.getPrivate()), ROOT);
                files.put("ca.crt", new CertificateIssuer(key, now).selfSigned(), EVERYONE);
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("every JDK has P-256", e);
            }
        }
        files.keep("ca.crt", EVERYONE);
    }

    /** Sees to {@code NAME.crt} and {@code NAME.key}: a server's for {@code hosts}, or a client's if there are none. */
    void certificate(String name, List<String> hosts) throws IOException {
        try {
            Optional<String> present = files.read(name + ".key").flatMap(key -> files.read(name + ".crt"));
            X509Certificate old = present.isEmpty() ? null : Pem.readCertificate(present.get());
            if (old == null) {
                KeyPair key = CertificateIssuer.newKey();
                files.put(name + ".key", Pem.key(key.getPrivate()), API);
                files.put(name + ".crt", issuer().issue("berth-" + name, key.getPublic(), hosts), EVERYONE);
            } else if (isOurs(old) && (expiresSoon(old) || !names(old, hosts))) {
                // For the same key, so that no crash can leave a certificate with the wrong one.
                files.put(name + ".crt", issuer().issue("berth-" + name, old.getPublicKey(), hosts), EVERYONE);
            }
        } catch (GeneralSecurityException e) {
            throw new StartupException(
                    "Cannot check or make %s: %s. Put it, ca.crt and ca.key back from a backup, or delete it."
                            .formatted(HostFiles.etc(name + ".crt"), e.getMessage()),
                    e);
        }
        files.keep(name + ".key", API);
        files.keep(name + ".crt", EVERYONE);
    }

    /** One from the operator's own authority is theirs to renew. */
    private boolean isOurs(X509Certificate certificate) {
        return certificate.getIssuerX500Principal().getName().equals(CertificateIssuer.AUTHORITY.toString());
    }

    private boolean expiresSoon(X509Certificate certificate) {
        return certificate.getNotAfter().toInstant().isBefore(now.plus(RENEWAL));
    }

    private static boolean names(X509Certificate certificate, List<String> hosts) throws GeneralSecurityException {
        GeneralNames names = GeneralNames.fromExtensions(
                Certificate.getInstance(certificate.getEncoded())
                        .getTBSCertificate()
                        .getExtensions(),
                Extension.subjectAlternativeName);
        List<GeneralName> present = names == null ? List.of() : List.of(names.getNames());
        return hosts.stream().map(CertificateIssuer::hostName).allMatch(present::contains);
    }

    private CertificateIssuer issuer() throws GeneralSecurityException, IOException {
        KeyPair key = new KeyPair(
                Pem.readCertificate(files.require("ca.crt")).getPublicKey(), Pem.readKey(files.require("ca.key")));
        CertificateIssuer issuer = new CertificateIssuer(key, now);
        Pem.readCertificate(issuer.selfSigned()).verify(key.getPublic()); // Throws if ca.key is another authority's.
        return issuer;
    }
}
