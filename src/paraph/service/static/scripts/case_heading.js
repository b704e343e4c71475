// What a case is, with nothing of the machine's opinion.

import { save } from "./api.js";
import { button, h } from "./dom.js";
import { ago, calendarDay, money, ruleInWords } from "./words.js";

export const whose = ({ account, signers }) => (account ? `Account ${account}` : signers.join(" or ") || "No signer");

export function caseHeading(item, chip, end) {
  const { id, label, amount, date, mandate, submitted_at: time } = item;
  const facts = [`Case ${id}`, label, date && `dated ${calendarDay(date)}`, ago(time)].filter(Boolean);
  return [
    h("h1", {}, whose(item)),
    amount && h("strong", { class: "amount" }, money(amount)),
    chip,
    h("p", { class: "about" }, facts.join(" · "), " · ", button("Original file", () => save(`cases/${id}/image`), { class: "link" })),
    end,
    mandate.length > 0 && h("p", { class: "mandate" }, "Mandate: ", h("b", {}, mandate.map(ruleInWords).join(", and "))),
  ];
}
