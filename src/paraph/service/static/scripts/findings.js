// The machine's opinion, for those who may know it.

import { h, table } from "./dom.js";
import { ACTS, ago, capital, money, signed } from "./words.js";
import { whose } from "./case_heading.js";

export const chip = (decision) => h("span", { class: `chip ${decision}` }, capital(decision));
export const outcomeChip = ({ status, outcome }) => chip(status === "closed" ? outcome ?? "superseded" : status);

export function verdict({ decision, reasons }, headline, standing, ...more) {
  return h("section", { class: `verdict ${decision}` },
    h("div", {}, h("h2", {}, h("strong", {}, capital(decision)), " ", headline), reasons.map(({ message }) => h("p", {}, message)), more),
    standing && h("div", {}, h("h2", {}, h("span", { class: "muted" }, "Score "), h("b", {}, standing.text)), h("small", {}, standing.meaning)),
  );
}

export function scale(standing) {
  return standing && h("figure", { class: "panel scale" },
    h("img", { src: standing.scale, alt: `Where the score ${standing.text} lies` }),
    h("figcaption", {}, "Full dots are genuine signatures and rings skilled forgeries, each 1 in 100 of the calibration’s trials."),
  );
}

const messages = (reasons) => reasons.map(({ message }) => message).join(" ");

// Nothing for a lone signature, of which the verdict says all.
export function signatureTable({ signatures, fields }, attributed = signatures) {
  if (fields.length) {
    const row = ({ name, state, signer, score, decision, reasons }) =>
      [name, capital(state), signer, score !== null && signed(score), chip(decision), messages(reasons)];
    return h("section", { class: "panel" }, table(["Field", "State", "Signer", "Score#", "Decision", "Why"], fields.map(row)));
  }
  const row = ({ page, signer, score, decision, reasons }, index) => [index + 1, page, signer, signed(score), chip(decision), messages(reasons)];
  return attributed.length > 1 && h("section", { class: "panel" }, table(["Signature", "Page", "Most like", "Score#", "Alone", "Why"], attributed.map(row)));
}

// The machine's decision on a waiting case stays hidden, since whoever looks may review it next.
export function caseTable(cases) {
  const row = (item) => {
    const last = item.reviews.findLast(({ action }) => action !== "note" && action !== "promote");
    return [
      h("a", { href: `#cases/${item.id}` }, item.id), item.label, whose(item), item.amount && money(item.amount),
      item.status === "closed" && chip(item.result.decision), outcomeChip(item),
      [last && `${last.reviewer} ${ACTS[last.action].past}`, item.audit && item.status === "closed" && h("small", {}, " (audit)")],
      ago(item.submitted_at),
    ];
  };
  return table(["Case", "Item", "Whose", "Amount#", "Machine", "Outcome", "Review", "Submitted"], cases.map(row));
}
