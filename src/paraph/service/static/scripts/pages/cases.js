// Find cases. The search is in the address, so it can be kept as a link, and Back returns to it.

import { get, save, withQuery } from "../api.js";
import { button, fill, h, labelled, latestOnly, notes, select } from "../dom.js";
import { caseTable } from "../findings.js";
import { casePage } from "./case.js";

const PAUSE_MS = 250;
const OUTCOMES = { "": "Any", accept: "Accepted", reject: "Rejected", waiting: "Waiting", escalated: "Escalated" };

export function casesPage(root, visit) {
  if (/^\d+$/.test(visit.rest)) return casePage(root, visit.rest, visit);
  const given = Object.fromEntries(new URLSearchParams(visit.rest));
  const input = (name, attributes) => h("input", { name, value: given[name], ...attributes });
  const filters = h("form", { class: "filters", role: "search", oninput: soon, onsubmit: (event) => event.preventDefault() },
    labelled("Item, account, signer or case", input("text", { type: "search" })),
    labelled("Amount from", input("min_amount", { inputmode: "decimal" })),
    labelled("Amount to", input("max_amount", { inputmode: "decimal" })),
    labelled("Date from", input("first_day", { type: "date" })),
    labelled("Date to", input("last_day", { type: "date" })),
    labelled("Outcome", select({ name: "state" }, OUTCOMES, given.state)),
  );
  const [results, latest] = [h("section", { class: "panel" }), latestOnly()];
  const typed = () => Object.fromEntries(new FormData(filters));
  let timer;

  function query() {
    const { state, ...others } = typed();
    return { ...others, [["accept", "reject"].includes(state) ? "outcome" : "status"]: state };
  }

  function soon() {
    clearTimeout(timer);
    history.replaceState(null, "", withQuery("#cases", typed()));
    timer = setTimeout(search, PAUSE_MS);
  }

  async function search(earlier = [], after) {
    try {
      const { items, next } = await latest(get("cases", { ...query(), newest_first: true, after }));
      const found = [...earlier, ...items];
      const more = next && button("More", () => search(found, next), { class: "link" });
      fill(results, found.length ? caseTable(found) : h("p", { class: "muted" }, "No case was found."), more);
    } catch (error) {
      fill(results, notes([error.message]));
    }
  }

  const exporting = button("Export CSV", () => save("export/cases", { query: query() }));
  fill(root, h("div", { class: "bar" }, h("h1", {}, "Cases"), exporting), filters, results);
  search();
}
