// One case in full: what came, what the machine found, and what people did.

import { get, post, save } from "../api.js";
import { caseHeading } from "../case_heading.js";
import { Comparison, loadedEvidence } from "../comparison.js";
import { answerFrom, dialogButtons } from "../dialogs.js";
import { busy, button, fill, h, labelled, notes, notice, progress, select, submitted, table } from "../dom.js";
import { outcomeChip, scale, signatureTable, verdict } from "../findings.js";
import { signerLink } from "../signer_names.js";
import { actInWords, money, moment, rate } from "../words.js";

const SHOWN_ELSEWHERE = ["id", "signer", "account", "amount", "date", "source"];

export async function casePage(root, id) {
  const [stage, comparison] = [h("div", {}, progress("Drawing…")), new Comparison()];
  let standing;

  async function draw() {
    const item = await get(`cases/${id}`), { result } = item;
    standing ??= await get(`cases/${id}/standing`);
    const tools = h("div", { class: "row tail" },
      button("Report", () => busy(tools, "Writing…", () => save(`cases/${id}/report`))),
      item.status === "closed" && item.outcome && button("Overrule", () => overrule(item)),
    );
    fill(
      root,
      h("div", { class: "heading" }, caseHeading(item, outcomeChip(item), tools)),
      verdict(result, "was the machine’s decision", standing),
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
    comparison.show(await loadedEvidence(await get(`cases/${id}/evidence`)), { id });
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

function detailsOf({ account, signers, signed_by: signedBy, source, batch, image, columns, result: { model, policy } }) {
  const links = signers.map((each, index) => [index > 0 && ", ", signerLink(each)]);
  const rates = `${rate(policy.false_accept)} false accepts, ${rate(policy.false_reject ?? 0)} false rejects`;
  const own = { Account: account && [h("a", { href: `#accounts/${encodeURIComponent(account)}` }, account)], "May sign": links, "Signed by": signedBy.join(" and "), Source: source, Batch: batch, Model: model, Policy: rates, "File’s SHA-256": image };
  const others = Object.entries(columns).filter(([name]) => !SHOWN_ELSEWHERE.includes(name));
  const facts = [...Object.entries(own), ...others].filter(([, value]) => value?.length);
  return h("section", { class: "panel" },
    h("h2", {}, "Details"),
    h("dl", { class: "details" }, facts.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)])),
  );
}
