// Text that was not kept where the user typed it, and is offered back.
import { type Offer, typedText } from "../ask/draft.ts";
import { edit } from "./choosing.ts";
import { arrive, current, type Steps } from "./state.ts";

/** Texts with the same reason and place join. */
export function withOffer(steps: Steps, offer: Offer): Steps {
  const same = steps.offers.find(({ reason, into }) => reason === offer.reason && into?.field === offer.into?.field);
  const text = [same?.text, offer.text].filter(Boolean).join("\n");
  return { ...steps, offers: [...steps.offers.filter((other) => other !== same), { ...offer, text }] };
}

export function withoutOffer(steps: Steps, offer: Offer): Steps {
  return { ...steps, offers: steps.offers.filter((other) => other !== offer) };
}

/** Puts the text back into its box, after whatever the user has written there since. */
export function takeOffer(from: Steps, offer: Offer): Steps {
  if (!offer.into) return from;
  const { step, field } = offer.into;
  const steps = withoutOffer(step === from.step ? from : arrive(from, step), offer);
  const { question, draft } = current(steps);
  const held = field === "note" ? draft.note : typedText(question, draft);
  return edit(steps, field, [held, offer.text].filter(Boolean).join("\n"));
}

/** Text for a question further on waits until the user is there. */
export function shownOffers({ offers, step }: Steps): Offer[] {
  return offers.filter(({ earlier, into }) => !earlier || !into || into.step === step);
}
