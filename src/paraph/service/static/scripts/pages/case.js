// One case in full: what came, what the machine found, and what people did.

import { get, post } from "../api.js";
import { caseHeading } from "../case_heading.js";
import { Comparison, loadedEvidence } from "../comparison.js";
import { answerFrom, dialogButtons } from "../dialogs.js";
import { button, fill, h, labelled, notes, notice, select, submitted, table } from "../dom.js";
import { outcomeChip, scale, signatureTable, verdict } from "../findings.js";
import { actInWords, money, moment, percent } from "../words.js";

export async function casePage(root, id) {
  const [stage, comparison] = [h("div", {}, h("p", { class: "progress" }, h("progress"), "Drawing…")), new Comparison()];
  let standing;

  async function draw() {
    const item = await get(`cases/${id}`), { result, signed_by: signedBy } = item;
    standing ??= await get(`cases/${id}/standing`);
    const tools = h("div", { class: "row tail" },
      item.status === "closed" && item.outcome && button("Overrule", () => overrule(item)),
    );
    fill(
      root,
      h("div", { class: "heading" }, caseHeading(item, outcomeChip(item), tools)),
      verdict(result, "was the machine’s decision", standing, signedBy.length > 0 && h("p", {}, "Signed by ", h("b", {}, signedBy.join(" and ")), ".")),
      stage,
      signatureTable(result, item.signatures),
      h("div", { class: "halves" }, historyOf(item), detailsOf(item)),
      scale(standing),
    );
  }

  async function overrule({ outcome }) {
    const action = outcome === "accept" ? "reject" : "accept";
    const reasons = action === "reject" && (await get("queue/reasons"));
    const fields = await answerFrom(`Overrule case ${id}?`, (answer) => h("form", { class: "stack", onsubmit: submitted(answer) },
      reasons && labelled("Reason", select({ name: "reason" }, reasons)),
      labelled("Note", h("input", { name: "note", required: true, maxlength: 4000 })),
      dialogButtons(answer, h("button", { class: action }, action === "accept" ? "Accept it" : "Reject it")),
    ));
    if (!fields) return;
    await post(`cases/${id}/decisions`, { action, overrule: true, ...fields });
    await draw();
  }

  try {
    await draw();
  } catch (error) {
    return fill(root, notice(`Case ${id} cannot be shown`, error.message));
  }
  try {
    comparison.show(await loadedEvidence(await get(`cases/${id}/evidence`)), (page) => get(`cases/${id}/pages/${page}`));
    fill(stage, comparison.element);
  } catch (error) {
    fill(stage, notes([error.message]));
  }
}

function historyOf({ submitted_at: time, submitted_by: by, audit, history, reviews }) {
  const earlier = ({ result, amount }) => `Before, the machine said ${result.decision}${amount ? ` to ${money(amount)}` : ""}.`;
  const events = [
    [time, by, `submitted it${audit ? ", and it was drawn for an audit" : ""}`],
    ...history.map((each) => [each.replaced_at, each.replaced_by, `had it scored again. ${earlier(each)}`]),
    ...reviews.map((each) => [each.at, each.group ? `${each.reviewer} (${each.group})` : each.reviewer, actInWords(each)]),
  ].sort(([a], [b]) => new Date(a) - new Date(b));
  return h("section", { class: "panel history" },
    h("h2", {}, "History"),
    table(["When", "What"], events.map(([at, who, what]) => [moment(at), [h("strong", {}, who), " ", what]])),
  );
}

function detailsOf({ signers, source, batch, image, columns, result: { model, policy } }) {
  const links = signers.map((each, index) => [index > 0 && ", ", h("a", { href: `#signers/${encodeURIComponent(each)}` }, each)]);
  const rates = `${percent(policy.false_accept)} false accepts, ${percent(policy.false_reject ?? 0)} false rejects`;
  const own = { "May sign": links, Source: source, Batch: batch, Model: model, Policy: rates, "File’s SHA-256": image };
  const facts = [...Object.entries(own), ...Object.entries(columns)].filter(([, value]) => value?.length);
  return h("section", { class: "panel" },
    h("h2", {}, "Details"),
    h("dl", { class: "details" }, facts.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)])),
  );
}
