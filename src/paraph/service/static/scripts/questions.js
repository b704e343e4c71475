// What a reviewer is asked before a rejection or a promotion.

import { answerFrom, dialogButtons } from "./dialogs.js";
import { button, h, singleClick } from "./dom.js";
import { keyButton } from "./keys.js";

// Resolves to a code of `reasons`, or to undefined.
export function askReason({ id }, reasons) {
  return answerFrom(`Why is case ${id} rejected?`, (answer) => [
    h("div", { class: "choices" }, Object.entries(reasons).map(([code, words], index) =>
      keyButton(words, String(index + 1), singleClick(() => answer(code))))),
    dialogButtons(answer),
  ]);
}

// Resolves to { signer, signature }, or to undefined.
export function askPromotion({ id, signers }, signatures) {
  const pictures = h("form", {}, signatures.map(({ questioned }, index) => questioned && h("label", { class: "specimen" },
    h("input", { type: "radio", name: "signature", value: index + 1, required: true, checked: signatures.length === 1, hidden: signatures.length === 1 }),
    h("img", { src: questioned.picture, alt: `Signature ${index + 1}` }),
  )));
  return answerFrom(`Make a reference of case ${id}?`, (answer) => {
    const add = (signer) => pictures.reportValidity() && answer({ signer, signature: new FormData(pictures).get("signature") });
    return [
      pictures,
      h("p", {}, "Later signatures will be compared with it. Do this only when you know who signed."),
      dialogButtons(answer, signers.map((each) => button(`Add to ${each}`, () => add(each), { class: "primary" }))),
    ];
  });
}
