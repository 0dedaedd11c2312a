// Once a server has exited, any program may take its port. So both ends of a socket prove that they know a secret,
// and neither sends the secret itself.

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

/** A hash that tells the server which token a page has, without revealing the token. */
export function tokenName(token: string): Promise<string> {
  return sign(token, "name");
}

/** `port` is empty for a page, whose port an SSH forward may have changed. */
export interface Challenge {
  secret: string;
  port: number | "";
  nonces: [client: string, server: string];
}

/** The proofs that the two ends send each other for this challenge. */
export function proofsOf({ secret, port, nonces }: Challenge): Promise<[server: string, client: string]> {
  const of = (role: string): Promise<string> => sign(secret, JSON.stringify([role, port, nonces]));
  return Promise.all([of("server"), of("client")]);
}
