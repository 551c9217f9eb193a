package berth.api.server;

import berth.io.StartupException;
import berth.io.TextFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.util.encoders.DecoderException;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/** Reads a certificate chain and its key from PEM files, which may be one and the same, into a key store. */
final class PemKeyStore {
    /** A key store insists on one. This store never leaves memory. */
    static final String PASSWORD = "in-memory";

    private static final int LARGEST_FILE_BYTES = 1 << 20;

    private PemKeyStore() {}

    static KeyStore load(Path certFile, Path keyFile) {
        Certificate[] chain = chain(certFile);
        PemObject pem = read(keyFile, "(RSA |EC )?PRIVATE KEY").stream()
                .findFirst()
                .orElseThrow(() -> new StartupException(keyFile + " has no unencrypted private key in PEM form."
                        + " Give --tls-key one; `openssl pkey` removes a passphrase."));
        try {
            PublicKey certified = chain[0].getPublicKey();
            PrivateKey key = KeyFactory.getInstance(certified.getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(pkcs8(pem, certified)));
            requirePair(key, certified);
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setKeyEntry("api", key, PASSWORD.toCharArray(), chain);
            return store;
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw new StartupException(
                    "The key in " + keyFile + " does not go with the chain in " + certFile
                            + ". Put the server's own certificate first, then its issuers, and give its key.",
                    e);
        }
    }

    private static Certificate[] chain(Path file) {
        String remedy = " Give --tls-cert a file that starts with -----BEGIN CERTIFICATE-----.";
        List<Certificate> chain = new ArrayList<>();
        try {
            for (PemObject pem : read(file, "CERTIFICATE")) {
                chain.add(CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(pem.getContent())));
            }
        } catch (CertificateException e) {
            throw new StartupException(file + " has a damaged certificate." + remedy, e);
        }
        if (chain.isEmpty()) {
            throw new StartupException(file + " has no certificate." + remedy);
        }
        return chain.toArray(Certificate[]::new);
    }

    /** The blocks whose type matches. Those with headers are left out: that is how OpenSSL marks an encrypted key. */
    private static List<PemObject> read(Path file, String type) {
        String text;
        try {
            text = String.join("\n", TextFiles.lines(file, LARGEST_FILE_BYTES));
        } catch (IOException e) {
            throw new StartupException("Cannot read " + file + ". Check that it exists and this user may read it.", e);
        }
        List<PemObject> blocks = new ArrayList<>();
        // PemReader wants each marker on its own line, which joined files and flattened variables do not give.
        try (PemReader reader =
                new PemReader(new StringReader(text.replaceAll("-----(BEGIN|END) [A-Z0-9 ]+-----", "\n$0\n")))) {
            for (PemObject pem = reader.readPemObject(); pem != null; pem = reader.readPemObject()) {
                blocks.add(pem);
            }
        } catch (IOException | DecoderException e) {
            throw new StartupException(
                    file + " has a damaged PEM block. Copy it again, with its BEGIN and END lines.", e);
        }
        return blocks.stream()
                .filter(pem -> pem.getType().matches(type) && pem.getHeaders().isEmpty())
                .toList();
    }

    /** The JDK reads only PKCS #8, which is OpenSSL's older RSA or EC form with the algorithm's identifier added. */
    private static byte[] pkcs8(PemObject pem, PublicKey certified) throws IOException {
        return pem.getType().equals("PRIVATE KEY")
                ? pem.getContent()
                : new PrivateKeyInfo(
                                SubjectPublicKeyInfo.getInstance(certified.getEncoded())
                                        .getAlgorithm(),
                                pem.getContent())
                        .getEncoded();
    }

    /** Otherwise the mistake would show only as a failed handshake at each client. */
    private static void requirePair(PrivateKey key, PublicKey certified) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        signature.update(certified.getEncoded());
        byte[] signed = signature.sign();
        signature.initVerify(certified);
        signature.update(certified.getEncoded());
        if (!signature.verify(signed)) {
            throw new GeneralSecurityException("not a key pair");
        }
    }
}
