import type { IncomingHttpHeaders } from "node:http";

/** Any port, since an SSH forward may remap it. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?$/i;

/** The frame in which mock-ups and diagrams are drawn. */
export const SANDBOX_PATH = "/sandbox/";
const SANDBOX_SCRIPT = /^\/assets\/(?:sandbox|mermaid\.tiny)-[\w-]+\.js$/;
const FRAME_ANCESTORS =
  "frame-ancestors 'self' http://127.0.0.1:* http://localhost:* https://127.0.0.1:* https://localhost:*";

/** The sandbox has no origin of its own, so the browser requests these scripts with `Origin: null`. */
export function isSandboxScript(path: string): boolean {
  return SANDBOX_SCRIPT.test(path);
}

/**
 * Why a request or upgrade is refused, if it is. The Host check stops DNS rebinding; the Origin check stops
 * other sites, and other local ports, from opening the socket.
 */
export function whyForbidden(headers: IncomingHttpHeaders, path = ""): string | undefined {
  const { host = "", origin, upgrade } = headers;
  if (!LOOPBACK_HOST.test(host)) return "The host is not a loopback name.";
  if (upgrade === undefined && (origin === undefined || (origin === "null" && isSandboxScript(path)))) return undefined;
  return origin?.toLowerCase() === `http://${host.toLowerCase()}` ? undefined : "The origin does not match the host.";
}

/** Names the host, since WebKit reads `'self'` narrowly. An IPv6 host gets `'self'`, since CSP has no syntax for it. */
function own(scheme: string, host: string): string {
  return host.startsWith("[") ? "'self'" : `${scheme}://${host}`;
}

/** `host` goes into the policy as it is, so it must have passed `whyForbidden`. */
export function securityHeaders(host: string, path = ""): Record<string, string> {
  const allowed =
    path === SANDBOX_PATH
      ? ["sandbox allow-scripts", `script-src ${own("http", host)}`, "style-src 'unsafe-inline'", "font-src data:"]
      : ["script-src 'self'", "style-src 'self'", "frame-src 'self'", `connect-src ${own("ws", host)}`];
  const policy = ["default-src 'none'", ...allowed, "img-src data:", "base-uri 'none'", "form-action 'none'"];
  return {
    "content-security-policy": [...policy, FRAME_ANCESTORS].join("; "),
    "x-content-type-options": "nosniff",
    "x-dns-prefetch-control": "off",
    "referrer-policy": "no-referrer",
  };
}
