import { get, save } from "../api.js";
import { button, every, fill, h } from "../dom.js";
import { ACTS, ago, capital, counted, number, percent } from "../words.js";

const REFRESH_MS = 15_000, LATEST = 8;
const PERIODS = { Today: 0, "7 days": 6, "30 days": 29, All: null }; // days before today

export function dashboardPage(root, { signal }) {
  const content = h("div");
  let period = "All";
  const periods = Object.keys(PERIODS).map((name) => button(name, () => load((period = name))));

  function since() {
    const midnight = new Date(new Date().setHours(0, 0, 0, 0));
    return PERIODS[period] === null ? null : new Date(midnight.setDate(midnight.getDate() - PERIODS[period])).toISOString();
  }

  // Only closed cases are listed, so that an admin who also reviews stays blind.
  async function load(asked) {
    for (const each of periods) each.setAttribute("aria-pressed", each.textContent === asked);
    const recent = { status: "closed", newest_first: true, limit: LATEST, since: since() };
    const [board, { items }] = await Promise.all([get("dashboard", { since: since() }), get("cases", recent)]);
    if (asked === period) fill(content, figures(board), shares(board), latest(items));
  }

  const exporting = button("Export CSV", () => save("export/cases", { query: { since: since() } }));
  fill(root, h("div", { class: "bar" }, h("h1", {}, "Dashboard"), h("div", { class: "tools" }, periods), exporting), content);
  load(period);
  every(REFRESH_MS, () => load(period), signal);
}

function figures(board) {
  const figure = (name, value, detail) => h("div", { class: "panel" }, h("dt", {}, name), h("dd", {}, value), h("dd", {}, detail));
  const { cases, decisions, waiting, escalated, oldest_waiting: oldest, audited } = board;
  return h("dl", { class: "figures" },
    figure("Cases", number(cases), `${counted(board.signers, "signer")} on file`),
    figure("Accepted by machine", cases ? percent(decisions.accept / cases) : "–", counted(decisions.accept, "case")),
    figure("Backlog", number(waiting + escalated), oldest ? `${number(escalated)} escalated · oldest ${ago(oldest)}` : "Nothing waits"),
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

function latest(cases) {
  const chip = (decision) => h("span", { class: `chip ${decision}` }, capital(decision));
  const row = ({ id, label, signers, result, outcome, audit, reviews, submitted_at: time }) => {
    const last = reviews.at(-1);
    const review = [last && `${last.reviewer} ${ACTS[last.action].past}`, audit && h("small", {}, " (audit)")];
    const cells = [id, label, signers.join(" or "), chip(result.decision), chip(outcome), review, ago(time)];
    return h("tr", {}, cells.map((cell) => h("td", {}, cell)));
  };
  const columns = ["Case", "Item", "Signer", "Machine", "Outcome", "Review", "Submitted"];
  return cases.length > 0 && h("section", { class: "panel table" },
    h("h2", {}, "Latest closed cases"),
    h("table", {}, h("thead", {}, h("tr", {}, columns.map((name) => h("th", {}, name)))), h("tbody", {}, cases.map(row))),
  );
}
