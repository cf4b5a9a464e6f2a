package dev.slurmlab.web;

import com.google.common.base.Strings;
import io.javalin.http.Context;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets a request in only if it has the token, and comes by one of our names from one of our pages. */
final class RequestGuard {
    private static final int TOKEN_BYTES = 24;

    final String token;
    private final Set<String> hosts;
    private final String basePath;

    RequestGuard(Collection<String> otherHosts, String basePath) {
        byte[] bytes = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(bytes);
        token = HexFormat.of().formatHex(bytes);
        hosts = Stream.concat(Stream.of("localhost", "127.0.0.1", "[::1]"), otherHosts.stream())
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toUnmodifiableSet());
        this.basePath = basePath;
    }

    void check(Context request) {
        request.header(
                        "Content-Security-Policy",
                        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'")
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "no-referrer")
                .header("Cache-Control", "no-store");
        // Any port will do, for ssh -L may change it.
        String host = Strings.nullToEmpty(request.header("Host")).toLowerCase(Locale.ROOT);
        if (!hosts.contains(host.replaceFirst(":\\d+$", ""))) {
            throw new Refusal(
                    403,
                    "this server does not go by that host name",
                    "behind a proxy, start it with --allow-host NAME");
        }
        // Another user's server on this machine differs only in its port, and to a browser that is the same site.
        String origin = request.header("Origin");
        String site = request.header("Sec-Fetch-Site");
        boolean foreign = origin != null
                ? !origin.toLowerCase(Locale.ROOT)
                        .replaceFirst("^https?://", "")
                        .equals(host)
                : site != null && site.endsWith("-site") && !"navigate".equals(request.header("Sec-Fetch-Mode"));
        if (foreign) {
            throw new Refusal(
                    403, "the request comes from another site's page", "open the address that slurmlab printed");
        }
        String cookie = "slurmlab-" + request.req().getLocalPort();
        if (isToken(request.queryParam("token"))) {
            request.header("Set-Cookie", cookie + "=" + token + "; Path=" + basePath + "/; HttpOnly; SameSite=Strict");
        } else if (!isToken(request.cookie(cookie))
                && !isToken(Strings.nullToEmpty(request.header("Authorization"))
                        .replaceFirst("(?i)^(?:token|bearer) ", ""))) {
            throw new Refusal(401, "the token is missing or wrong", "open the whole address that slurmlab printed");
        }
    }

    private boolean isToken(@Nullable String given) {
        return given != null
                && MessageDigest.isEqual(
                        given.getBytes(StandardCharsets.UTF_8), token.getBytes(StandardCharsets.UTF_8));
    }
}
