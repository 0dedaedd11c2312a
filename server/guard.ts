import type { IncomingHttpHeaders } from "node:http";

/** Any port, since an SSH forward may remap it. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?$/i;

/**
 * Why a request or upgrade is refused, if it is. The Host check stops DNS rebinding; the Origin check stops
 * other sites, and other local ports, from opening the socket.
 */
export function refusalOf(headers: IncomingHttpHeaders): string | undefined {
  const { host = "", origin, upgrade } = headers;
  if (!LOOPBACK_HOST.test(host)) return "The host is not a loopback name.";
  if (origin === undefined && upgrade === undefined) return undefined;
  return origin?.toLowerCase() === `http://${host.toLowerCase()}` ? undefined : "The origin does not match the host.";
}

/** `host` has passed the guard. It is named because WebKit does not count `ws:` as `'self'`. */
export function securityHeaders(host: string): Record<string, string> {
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src data:",
    // CSP has no syntax for an IPv6 address.
    `connect-src ${host.startsWith("[") ? "'self'" : `ws://${host}`}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'self' http://127.0.0.1:* http://localhost:* https://127.0.0.1:* https://localhost:*",
  ];
  return {
    "content-security-policy": policy.join("; "),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
  };
}
