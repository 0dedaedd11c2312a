import type { IncomingHttpHeaders } from "node:http";

/** Any port, since an SSH forward may remap it. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?$/i;

/** The frame in which mock-ups and diagrams are drawn. */
export const SANDBOX_PATH = "/sandbox/";
const SANDBOX_SCRIPT = /^\/assets\/(?:sandbox|mermaid\.tiny)-[\w-]+\.js$/;
const LOOPBACK_ORIGINS = "http://127.0.0.1:* http://localhost:* https://127.0.0.1:* https://localhost:*";

/** The sandbox has no origin of its own, so the browser requests these scripts with `Origin: null`. */
export function isSandboxScript(path: string): boolean {
  return SANDBOX_SCRIPT.test(path);
}

const ADVICE = `To use a forward's address, put it in the setting "url", with a fixed "port". See docs/agents.md.`;

/**
 * Why a request or upgrade is refused, if it is. The Host check stops DNS rebinding; the Origin check stops
 * other sites, and other local ports, from opening the socket. `forward` is the `url` setting.
 */
export function whyForbidden(headers: IncomingHttpHeaders, path: string, forward: URL | undefined): string | undefined {
  const host = headers.host?.toLowerCase() ?? "";
  const origin = headers.origin?.toLowerCase();
  const isLoopback = LOOPBACK_HOST.test(host);
  if (!isLoopback && host !== forward?.host) return `pi-ask-web does not answer to this host name. ${ADVICE}`;
  const isPlainRequest = origin === undefined || (origin === "null" && isSandboxScript(path));
  if (headers.upgrade === undefined && isPlainRequest) return undefined;
  // Some forwards pass the browser's Host on, and others replace it with a loopback name.
  const origins = [...(isLoopback ? [`http://${host}`, `https://${host}`] : []), ...(forward ? [forward.origin] : [])];
  return origins.includes(origin ?? "") ? undefined : `pi-ask-web does not answer to this origin. ${ADVICE}`;
}

/** Most forwards remove their path from a request. This removes it for those that do not. */
export function withoutForwardPath(url: string, forward: URL | undefined): string {
  return forward && url.startsWith(forward.pathname) ? url.slice(forward.pathname.length - 1) : url;
}

/** `host` goes into the policy as it is, so it must have passed `whyForbidden`. */
export function securityHeaders(host: string, path: string, forward: URL | undefined): Record<string, string> {
  // The origins are named beside 'self', which WebKit reads narrowly. CSP has no syntax for an IPv6 host.
  const local = LOOPBACK_HOST.test(host) ? [`http://${host}`, `https://${host}`] : [];
  const origins = [...local, ...(forward ? [forward.origin] : [])].filter((origin) => !origin.includes("["));
  const own = ["'self'", ...origins].join(" ");
  const sockets = ["'self'", ...origins.map((origin) => origin.replace("http", "ws"))].join(" ");
  const allowed =
    path === SANDBOX_PATH
      ? ["sandbox allow-scripts", `script-src ${own}`, "style-src 'unsafe-inline'", "font-src data:"]
      : ["script-src 'self'", "style-src 'self'", "frame-src 'self'", `connect-src ${sockets}`];
  const policy = ["default-src 'none'", ...allowed, "img-src data:", "base-uri 'none'", "form-action 'none'"];
  const ancestors = `frame-ancestors 'self' ${LOOPBACK_ORIGINS}${forward ? ` ${forward.origin}` : ""}`;
  return {
    "content-security-policy": [...policy, ancestors].join("; "),
    "x-content-type-options": "nosniff",
    "x-dns-prefetch-control": "off",
    "referrer-policy": "no-referrer",
  };
}
