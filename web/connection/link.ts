// The secret in this tab's link. A one-use code stays in the address, where the Herdr GUI looks for it, so the token
// that it was traded for is kept in the tab's session storage.
import { ONE_ASK_PREFIX } from "../../shared/protocol/constants.ts";

const fragment = location.hash.slice(1);
const KEY = `pi-ask-web:token:${fragment}`;

/** The link is a notification's, and opens one ask. */
export const isOneAskLink = fragment.startsWith(ONE_ASK_PREFIX);

export function linkSecret(): string {
  try {
    return sessionStorage.getItem(KEY) ?? fragment;
  } catch {
    return fragment;
  }
}

/** Lets this tab be reloaded after its code is used up. */
export function keepToken(token: string): void {
  try {
    sessionStorage.setItem(KEY, token);
  } catch {
    // Storage can be denied in a frame.
    history.replaceState(history.state, "", `#${token}`);
  }
}
