// Anything may listen on a stale port, so both ends prove that they know a secret, and neither sends it.

async function sign(secret: string, text: string): Promise<string> {
  const encoder = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", encoder.encode(secret), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  return btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.sign("HMAC", key, encoder.encode(text)))));
}

export function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Tells the server which token a page has, and a stranger nothing. */
export function tokenName(token: string): Promise<string> {
  return sign(token, "name");
}

/** `port` is empty for a page, whose port an SSH forward may have changed. */
export interface Challenge {
  secret: string;
  port: number | "";
  nonces: [client: string, server: string];
}

/** The server's comes first. */
export function proofsOf({ secret, port, nonces }: Challenge): Promise<[server: string, client: string]> {
  const of = (role: string): Promise<string> => sign(secret, JSON.stringify([role, port, nonces]));
  return Promise.all([of("server"), of("client")]);
}
