package berth.api.access;

import berth.api.json.ProblemException;
import berth.io.StartupException;
import berth.model.text.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets in the bearers of the tokens in a file, as that file is now. A damaged line shuts out its own token only:
 * falling back on the last good file would keep alive the token that the edit was meant to revoke.
 */
final class BearerTokens implements Gatekeeper {
    private static final Logger LOG = LoggerFactory.getLogger(BearerTokens.class);
    private static final Pattern BEARER = Pattern.compile("Bearer +(\\S+)", Pattern.CASE_INSENSITIVE);

    /** A file's time is too coarse to show every edit, so it is also read again this often while in use. */
    private static final long REREAD_NANOS = TimeUnit.SECONDS.toNanos(1);

    private record Reading(FileTime modified, long size, long atNanos, String content, TokenList tokens) {
        boolean stillHolds(BasicFileAttributes now) {
            return modified.equals(now.lastModifiedTime())
                    && size == now.size()
                    && System.nanoTime() - atNanos < REREAD_NANOS;
        }
    }

    private final Path file;
    private @Nullable Reading last;
    private boolean unreadable;

    BearerTokens(Path file) {
        this.file = file;
        try {
            TokenList.parse(TokensFile.read(file)).requireSound(file);
        } catch (IOException e) {
            throw new StartupException("Cannot read the tokens file " + file + ": " + TokensFile.cause(e)
                    + ". Make it with `berth token create`, readable by this user.");
        }
    }

    @Override
    public Caller identify(HttpFields headers) {
        String authorization = headers.get(HttpHeader.AUTHORIZATION);
        Matcher bearer = BEARER.matcher(authorization == null ? "" : authorization.strip());
        if (!bearer.matches()) {
            throw unauthenticated("This request has no token. Send the header \"Authorization: Bearer TOKEN\";"
                    + " the berth command takes --token or BERTH_TOKEN.");
        }
        // How long the look-up takes can tell something of a hash at most, and nothing of a token.
        Caller caller = callersByHash().get(Names.sha256(bearer.group(1)));
        if (caller == null) {
            throw unauthenticated("This token is unknown or revoked. Ask for one made with `berth token create`.");
        }
        return caller;
    }

    private synchronized Map<String, Caller> callersByHash() {
        try {
            BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
            if (last == null || !last.stillHolds(now)) {
                last = readAgain(now);
            }
            unreadable = false;
            return last.tokens().callersByHash();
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
        String content = TokensFile.read(file);
        TokenList tokens = last != null && last.content().equals(content) ? last.tokens() : load(content);
        return new Reading(now.lastModifiedTime(), now.size(), System.nanoTime(), content, tokens);
    }

    private TokenList load(String content) {
        TokenList tokens = TokenList.parse(content);
        tokens.faults().forEach(fault -> LOG.warn("Ignoring {}, {}", file, fault));
        LOG.info("Tokens in {}: {}", file, tokens.callersByHash().size());
        return tokens;
    }

    private static ProblemException unauthenticated(String detail) {
        return new ProblemException(401, "unauthenticated", detail);
    }
}
