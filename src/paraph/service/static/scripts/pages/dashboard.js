import { get, put, save } from "../api.js";
import { answerFrom, dialogButtons } from "../dialogs.js";
import { button, every, fill, h, labelled, latestOnly, notes, select, submitted } from "../dom.js";
import { caseTable } from "../findings.js";
import { shiftsInWords, trendPanels } from "../trends.js";
import { ago, capital, counted, number, percent } from "../words.js";

const REFRESH_MS = 15_000, TRENDS_MS = 300_000, LATEST = 8, TREND_DAYS = 30;
const PERIODS = { Today: 0, "7 days": 6, "30 days": 29, All: null }; // days before today

export function dashboardPage(root, { signal }) {
  const [shifts, counts, trends, closed, latest] = [h("div"), h("div"), h("div"), h("div"), latestOnly()];
  let period = "All";
  const periods = Object.keys(PERIODS).map((name) => button(name, () => load((period = name))));
  const since = () => (PERIODS[period] === null ? null : midnight(PERIODS[period]).toISOString());

  async function load() {
    for (const each of periods) each.setAttribute("aria-pressed", each.textContent === period);
    const [board, cases] = await latest(Promise.all([get("dashboard", { since: since() }), get("dashboard/closed", { since: since(), limit: LATEST })]));
    fill(counts, figures(board), shares(board));
    fill(closed, cases.length > 0 && h("section", { class: "panel" }, h("h2", {}, "Latest closed cases"), caseTable(cases)));
  }

  async function loadTrends() {
    const found = await get("dashboard/trends", { days: TREND_DAYS, utc_offset: -new Date().getTimezoneOffset() });
    const days = Array.from({ length: TREND_DAYS }, (_, index) => midnight(TREND_DAYS - 1 - index).toLocaleDateString("sv")); // as 2026-03-31
    fill(shifts, notes(shiftsInWords(found)));
    fill(trends, trendPanels(found, days));
  }

  const tools = [button("Review rules", editRules), button("Export CSV", () => save("export/cases", { query: { since: since() } }))];
  fill(root, h("div", { class: "bar" }, h("h1", {}, "Dashboard"), h("div", { class: "tools" }, periods), tools), shifts, counts, trends, closed);
  load();
  loadTrends();
  every(REFRESH_MS, load, signal);
  every(TRENDS_MS, loadTrends, signal);
}

function midnight(daysAgo) {
  const today = new Date();
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() - daysAgo);
}

async function editRules() {
  const rules = await get("queue/rules");
  const check = (name, label) => h("label", { class: "row" }, h("input", { type: "checkbox", name, checked: rules[name] }), label);
  const given = await answerFrom("Review rules", (answer) => h("form", { class: "stack", onsubmit: submitted(answer) },
    labelled("People who must agree to reject a case", h("input", { type: "number", name: "rejections", min: 1, max: 5, required: true, value: rules.rejections })),
    check("distinct_groups", "Each from another group"),
    check("require_reason", "Ask for a reason even if one person is enough"),
    labelled("The queue starts with", select({ name: "order" }, { oldest: "The oldest case", largest: "The largest amount" }, rules.order)),
    dialogButtons(answer, h("button", { class: "primary" }, "Save")),
  ));
  if (given) await put("queue/rules", { distinct_groups: false, require_reason: false, ...given });
}

function figures(board) {
  const figure = (name, value, detail) => h("div", { class: "panel" }, h("dt", {}, name), h("dd", {}, value), h("dd", {}, detail));
  const { cases, decisions, waiting, escalated, oldest_waiting: oldest, audited } = board;
  const earlier = board.backlog - waiting - escalated;
  return h("dl", { class: "figures" },
    figure("Cases", number(cases), `${counted(board.signers, "signer")} on file`),
    figure("Accepted by machine", cases ? percent(decisions.accept / cases) : "–", counted(decisions.accept, "case")),
    figure("Still waiting", number(waiting + escalated), [
      oldest ? `${number(escalated)} escalated · oldest ${ago(oldest)}` : "None of these",
      earlier > 0 && ` · ${number(earlier)} more from before`,
    ]),
    figure(
      "Audit disagreement",
      audited ? percent(board.audit_disagreement_rate) : "–",
      audited ? `${number(board.audit_disagreements)} of ${counted(audited, "audited accept")} rejected` : "No audit is decided yet",
    ),
  );
}

function shares({ cases, decisions, outcomes }) {
  const open = cases - outcomes.accept - outcomes.reject;
  const chart = (title, counts) => h("section", { class: "panel" },
    h("h2", {}, title),
    Object.entries(counts).map(([name, count]) => {
      const bar = h("i", { class: name });
      bar.style.width = `${(100 * count) / (cases || 1)}%`;
      return h("div", { class: "share" }, h("span", {}, capital(name)), h("div", {}, bar), h("span", {}, number(count)));
    }),
  );
  return h("div", { class: "halves" }, chart("The machine’s decisions", decisions), chart("What stands", { ...outcomes, undecided: open }));
}
