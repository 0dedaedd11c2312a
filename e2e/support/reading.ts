// What a user does in a document on the page.
import { button, press, radio } from "./test.ts";

/** Selects from the start of `from` to the end of `to`. With `afterFrom`, it starts at the end of `from`. */
export function select(page, from: string, to = from, afterFrom = false) {
  return page.evaluate(
    (wanted) => {
      const walker = document.createTreeWalker(document.querySelector(".document-body"), NodeFilter.SHOW_TEXT);
      function edge(words, atEnd) {
        while (!walker.currentNode.data?.includes(words)) if (!walker.nextNode()) throw new Error(`No ${words}`);
        return [walker.currentNode, walker.currentNode.data.lastIndexOf(words) + (atEnd ? words.length : 0)];
      }
      const start = edge(wanted.from, wanted.afterFrom);
      const end = edge(wanted.to, true);
      end[0].parentElement.scrollIntoView({ block: "center" });
      getSelection().setBaseAndExtent(...start, ...end);
    },
    { from, to, afterFrom },
  );
}

export async function comment(page, text: string, ...selection) {
  await select(page, ...selection);
  await page.locator("button.comment.primary").click();
  await page.keyboard.type(text);
  await press(page, "Enter");
}

export async function send(page, choice: string) {
  await radio(page, choice).click();
  await button(page, "Send").click();
}
