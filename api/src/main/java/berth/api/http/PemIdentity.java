package berth.api.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import berth.io.StartupException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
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
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads a certificate chain and its key from PEM files, which may be one and the same, into a key store. */
final class PemIdentity {
    /** A key store insists on one. This store never leaves memory. */
    static final String PASSWORD = "in-memory";

    private static final Pattern BLOCK = Pattern.compile("-----BEGIN ([A-Z ]+)-----([A-Za-z0-9+/=\\s]+)-----END");
    private static final int LARGEST_FILE_BYTES = 1 << 20;
    private static final byte SEQUENCE = 0x30;
    private static final byte OCTET_STRING = 0x04;
    private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};

    private PemIdentity() {}

    static KeyStore load(Path certFile, Path keyFile) {
        Certificate[] chain = chain(certFile);
        MatchResult block = blocks(keyFile, "(RSA |EC )?PRIVATE KEY").stream()
                .findFirst()
                .orElseThrow(() -> new StartupException(keyFile + " has no unencrypted private key in PEM form."
                        + " Give --tls-key one; `openssl pkey` removes a passphrase."));
        try {
            PublicKey certified = chain[0].getPublicKey();
            byte[] pkcs8 = block.group(1).equals("PRIVATE KEY") ? bytes(block) : toPkcs8(bytes(block), certified);
            PrivateKey key =
                    KeyFactory.getInstance(certified.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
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
            for (MatchResult block : blocks(file, "CERTIFICATE")) {
                chain.add(CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(bytes(block))));
            }
        } catch (CertificateException | IllegalArgumentException e) {
            throw new StartupException(file + " has a damaged certificate." + remedy, e);
        }
        if (chain.isEmpty()) {
            throw new StartupException(file + " has no certificate." + remedy);
        }
        return chain.toArray(Certificate[]::new);
    }

    private static List<MatchResult> blocks(Path file, String label) {
        try (InputStream in = Files.newInputStream(file)) {
            return BLOCK.matcher(new String(in.readNBytes(LARGEST_FILE_BYTES), ISO_8859_1))
                    .results()
                    .filter(block -> block.group(1).matches(label))
                    .toList();
        } catch (IOException e) {
            throw new StartupException("Cannot read " + file + ". Check that it exists and this user may read it.", e);
        }
    }

    private static byte[] bytes(MatchResult block) {
        return Base64.getMimeDecoder().decode(block.group(2));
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
        signature.update(VERSION_ZERO);
        byte[] signed = signature.sign();
        signature.initVerify(certified);
        signature.update(VERSION_ZERO);
        if (!signature.verify(signed)) {
            throw new GeneralSecurityException("not a key pair");
        }
    }

    /**
     * The JDK reads only PKCS #8, which is the older RSA and EC forms behind a version and an algorithm identifier.
     * That identifier is also the first element of the public key's encoding.
     */
    private static byte[] toPkcs8(byte[] bareKey, PublicKey certified) {
        byte[] info = certified.getEncoded();
        int start = info[1] < 0 ? 2 + (info[1] & 0x7f) : 2;
        byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
        return der(SEQUENCE, VERSION_ZERO, algorithm, der(OCTET_STRING, bareKey));
    }

    private static byte[] der(byte tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteBuffer out = ByteBuffer.allocate(length + 4).put(tag);
        if (length > 0xff) {
            out.put((byte) 0x82).put((byte) (length >> 8));
        } else if (length > 0x7f) {
            out.put((byte) 0x81);
        }
        out.put((byte) length);
        Arrays.stream(parts).forEach(out::put);
        return Arrays.copyOf(out.array(), out.position());
    }
}
