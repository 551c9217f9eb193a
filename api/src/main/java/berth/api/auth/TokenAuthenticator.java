package berth.api.auth;

import berth.api.problem.ProblemException;
import berth.io.StartupException;
import berth.model.text.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Authenticates bearer tokens against the current content of a file. A damaged line shuts out its own token only:
 * falling back on the last good file would keep alive the token that the edit was meant to revoke.
 */
final class TokenAuthenticator implements RequestAuthenticator {
    private static final Logger LOG = LoggerFactory.getLogger(TokenAuthenticator.class);
    private static final Pattern BEARER = Pattern.compile("Bearer +(\\S+)", Pattern.CASE_INSENSITIVE);

    /** A file's time is too coarse to show every edit, so it is also read again this often while in use. */
    private static final long REREAD_NANOS = TimeUnit.SECONDS.toNanos(1);

    private record Reading(FileTime modified, long size, long atNanos, List<String> lines, TokenList tokens) {
        boolean isCurrent(BasicFileAttributes now) {
            return modified.equals(now.lastModifiedTime())
                    && size == now.size()
                    && System.nanoTime() - atNanos < REREAD_NANOS;
        }
    }

    private final Path file;
    private @Nullable Reading last;
    private boolean unreadable;

    TokenAuthenticator(Path file) {
        this.file = file;
        try {
            TokenList.parse(TokensFile.read(file)).requireValid(file);
        } catch (IOException e) {
            throw new StartupException("Cannot read the tokens file " + file + ": " + TokensFile.cause(e)
                    + ". Make it with `berth token create`, readable by this user.");
        }
    }

    @Override
    public Optional<Caller> authenticate(HttpFields headers) {
        String authorization = headers.get(HttpHeader.AUTHORIZATION);
        Matcher bearer = BEARER.matcher(authorization == null ? "" : authorization.strip());
        if (!bearer.matches()) {
            throw new ProblemException(
                    401,
                    "unauthenticated",
                    "This request has no token. Send the header \"Authorization: Bearer TOKEN\";"
                            + " the berth command takes --token-file, --token or BERTH_TOKEN.");
        }
        // The look-up's timing can leak only bits of a hash, which do not reveal a token.
        Optional<TokenEntry> token = Optional.ofNullable(tokensByHash().get(Names.sha256(bearer.group(1))));
        token.filter(found -> found.expired(Instant.now())).ifPresent(found -> {
            throw new ProblemException(
                    401,
                    "unauthenticated",
                    "Token " + found.caller().name() + " expired at " + found.expiresAt()
                            + ". Make a new one with `berth token create`.");
        });
        return token.map(TokenEntry::caller);
    }

    private synchronized Map<String, TokenEntry> tokensByHash() {
        try {
            BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
            if (last == null || !last.isCurrent(now)) {
                last = readAgain(now);
            }
            unreadable = false;
            return last.tokens().byHash();
        } catch (IOException e) {
            if (!unreadable) {
                LOG.error("Refusing every token: cannot read {}: {}", file, TokensFile.cause(e));
            }
            unreadable = true;
            throw new ProblemException(
                    503, "unavailable", "The API cannot read its tokens file. Restore the file; its log says which.");
        }
    }

    private Reading readAgain(BasicFileAttributes now) throws IOException {
        List<String> lines = TokensFile.read(file);
        TokenList tokens = last != null && last.lines().equals(lines) ? last.tokens() : load(lines);
        return new Reading(now.lastModifiedTime(), now.size(), System.nanoTime(), lines, tokens);
    }

    private TokenList load(List<String> lines) {
        TokenList tokens = TokenList.parse(lines);
        tokens.faults().forEach(fault -> LOG.warn("Ignoring {}, {}", file, fault));
        LOG.info("Tokens in {}: {}", file, tokens.byHash().size());
        return tokens;
    }
}
