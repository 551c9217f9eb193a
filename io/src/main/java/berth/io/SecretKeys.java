package berth.io;

import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.secret.Sealed;
import berth.model.text.Names;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Seals secrets with AES-256-GCM. The key file has one base64 key a line: the first seals and all open. It is read at
 * each use, so keys rotate without a restart. A sealed text reads {@code v1:<key ID>:<base64 of nonce and ciphertext>}.
 */
public final class SecretKeys {
    private static final String FORMAT = "v1";
    private static final int KEY_BYTES = 32;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    private static final int LARGEST_FILE = 64 * 1024;
    private static final String REMEDY = " Make one with: berth secrets keygen FILE";

    private final @Nullable Path file;

    private SecretKeys(@Nullable Path file) {
        this.file = file;
    }

    /** Throws {@link StartupException} if the file holds no usable key. */
    public static SecretKeys load(Path file) {
        SecretKeys keys = new SecretKeys(file);
        try {
            keys.read();
        } catch (Refusal e) {
            throw new StartupException(e.problem().detail());
        }
        return keys;
    }

    public static SecretKeys none() {
        return new SecretKeys(null);
    }

    /** A new key, as a line of the key file. */
    public static String newKey() {
        return Base64.getEncoder().encodeToString(random(KEY_BYTES));
    }

    /** Throws {@link Refusal} if there is no key. */
    public Sealed seal(String secret) {
        byte[] key = read().get(0);
        byte[] nonce = random(NONCE_BYTES);
        try {
            byte[] cipherText =
                    cipher(Cipher.ENCRYPT_MODE, key, nonce).doFinal(secret.getBytes(StandardCharsets.UTF_8));
            byte[] whole = ByteBuffer.allocate(NONCE_BYTES + cipherText.length)
                    .put(nonce)
                    .put(cipherText)
                    .array();
            return new Sealed(prefix(key) + Base64.getEncoder().encodeToString(whole));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has AES-GCM", e);
        }
    }

    /** Throws {@link Refusal} if no key opens it. */
    public String open(Sealed sealed) {
        byte[] key = read().stream()
                .filter(candidate -> sealed.text().startsWith(prefix(candidate)))
                .findFirst()
                .orElseThrow(() -> ProblemCode.NO_SECRET_KEY.refusal(
                        "A secret was sealed with a key that %s lacks. Give every process the same key file, or give the secret again.",
                        file));
        try {
            byte[] whole = Base64.getDecoder()
                    .decode(sealed.text().substring(prefix(key).length()));
            Cipher cipher = cipher(Cipher.DECRYPT_MODE, key, Arrays.copyOf(whole, NONCE_BYTES));
            return new String(cipher.doFinal(whole, NONCE_BYTES, whole.length - NONCE_BYTES), StandardCharsets.UTF_8);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw ProblemCode.NO_SECRET_KEY.refusal("A sealed secret is damaged. Give it again.");
        }
    }

    /** The same secret under the first key. */
    public Sealed reseal(Sealed sealed) {
        return sealed.text().startsWith(prefix(read().get(0))) ? sealed : seal(open(sealed));
    }

    private List<byte[]> read() {
        if (file == null) {
            throw ProblemCode.NO_SECRET_KEY.refusal(
                    "Inline secrets and mount flags with a credential need a secret key. Start the API and the workers with --secret-key-file, or use secretsRef.");
        }
        try {
            List<byte[]> keys = TextFiles.lines(file, LARGEST_FILE).stream()
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .map(Base64.getDecoder()::decode)
                    .toList();
            if (!keys.isEmpty() && keys.stream().allMatch(key -> key.length == KEY_BYTES)) {
                return keys;
            }
            throw notAKeyFile();
        } catch (IOException e) {
            throw ProblemCode.NO_SECRET_KEY.refusal("Cannot read the secret key file %s." + REMEDY, file);
        } catch (IllegalArgumentException e) {
            throw notAKeyFile();
        }
    }

    private Refusal notAKeyFile() {
        return ProblemCode.NO_SECRET_KEY.refusal(
                "The secret key file %s must hold 32 bytes in base64 on each line." + REMEDY, file);
    }

    private static String prefix(byte[] key) {
        return FORMAT + ":" + Names.sha256(HexFormat.of().formatHex(key)).substring(0, 8) + ":";
    }

    private static Cipher cipher(int mode, byte[] key, byte[] nonce) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BITS, nonce));
        return cipher;
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        new SecureRandom().nextBytes(bytes);
        return bytes;
    }
}
