import { connection } from "../api.js";
import { caseHeading } from "../case_heading.js";
import { Comparison } from "../comparison.js";
import { button, every, fill, h, notice, progress, singleClick } from "../dom.js";
import { keyButton } from "../keys.js";
import { NoteField } from "../note.js";
import { Queue, identity } from "../queue.js";
import { askPromotion, askReason } from "../questions.js";
import { ACTS, actInWords, capital, counted, number } from "../words.js";

const GLANCE_MS = 250; // so that a key struck twice cannot decide a case unseen
const RENEW_MS = 60_000, POLL_MS = 5_000;

export function reviewPage(root, visit) {
  const { caller, outbox, signal } = visit;
  const [queue, comparison, note] = [new Queue(visit, draw), new Comparison(), new NoteField(caller.name, saveNote)];
  const [heading, interruption, remarks, stage, latest] =
    ["heading", "interruption", "remarks", "stage", "latest"].map((name) => h("div", { class: name }));
  const [escalate, reject, accept] = ["escalate", "reject", "accept"].map((action) =>
    keyButton(capital(action), action[0].toUpperCase(), singleClick(() => decide(action)), { class: action }));
  const undo = keyButton("Undo", "U", singleClick(takeBack), { class: "quiet" });
  const promote = keyButton("Promote", "P", () => offerPromotion(queue.latest.item), { class: "quiet" });
  const status = h("span", { role: "status" });
  let shown; // { item, pictures: "loading", "seen" or "failed", justUndone, unasked }
  let idle = false; // the reviewer was told that there is no case, so the next one comes unasked

  function draw() {
    const [item] = queue.cases;
    if (identity(item) !== identity(shown?.item)) turnTo(item);
    if (item) drawCase(item);
    else drawEnd();
    const open = shown && !queue.lost && !shown.unasked;
    accept.disabled = reject.disabled = !(open && shown.pictures === "seen");
    escalate.disabled = !open || shown.pictures === "loading" || item.status === "escalated";
    drawInterruption();
    drawLatest(queue.latest);
  }

  function turnTo(item) {
    shown = item && { item, unasked: idle };
    idle = false;
    note.turnTo(item);
    // A button that kept the focus would be pressed again by the space bar.
    if (document.activeElement.matches(".actions button")) document.activeElement.blur();
    if (item) loadPictures(shown);
  }

  async function loadPictures(turn) {
    turn.pictures = "loading";
    fill(stage, progress("Loading…")); // one case's pictures must never stand under another's name
    try {
      const evidence = await queue.evidence(turn.item);
      if (turn !== shown) return;
      comparison.show(evidence, { id: turn.item.id });
      fill(stage, comparison.element);
      afterGlance(turn, { pictures: "seen" });
    } catch (error) {
      if (turn !== shown) return;
      fill(stage, notice("The pictures did not load", error.message, button("Try again", () => loadPictures(turn))));
      afterGlance(turn, { pictures: "failed" });
    }
  }

  function afterGlance(turn, change) {
    setTimeout(() => Object.assign(turn, change) === shown && draw(), GLANCE_MS);
  }

  function drawCase(item) {
    const { id, status, warnings, reviews } = item;
    const unsent = outbox.waiting.filter((entry) => entry.item === id && entry.act.action === "note");
    const backlog = h("p", { class: "backlog" }, h("strong", {}, number(queue.backlog ?? 0)), " waiting");
    fill(heading, caseHeading(item, status === "escalated" && h("span", { class: "chip review" }, "Second review"), backlog));
    fill(
      remarks,
      warnings.map(({ message }) => h("p", { class: "warning" }, message)),
      reviews.map((each) => h("p", {}, h("strong", {}, each.reviewer), " ", actInWords(each))),
      unsent.map(({ act }) => h("p", { class: "muted" }, `Not saved yet: ${act.note}`)),
    );
  }

  function drawEnd() {
    fill(heading);
    fill(remarks);
    const others = queue.backlog > 0 && `Colleagues have the other ${counted(queue.backlog, "case")}. `;
    if (connection !== "online" || queue.problem) {
      fill(stage, notice("No further case could be loaded", [queue.problem, " Paraph keeps trying."]));
    } else if (queue.current) fill(stage, notice("Nothing waits for you", [others, "New cases appear here as they arrive."]));
    else return fill(stage, progress("Loading…"));
    idle = true;
  }

  function drawInterruption() {
    const acknowledge = (label, action) => keyButton(label, "Enter", action, { class: "primary" });
    const look = () => {
      Object.assign(shown, { unasked: false });
      draw();
    };
    const text = queue.lost ? `Case ${shown.item.id} has gone to someone else, or has changed.` : shown?.unasked && "A new case has arrived.";
    if ((text || "") === (interruption.firstChild?.textContent ?? "")) return;
    fill(interruption, text && [
      h("strong", { role: "alert" }, text),
      queue.lost ? acknowledge("Next case", () => queue.skipLost()) : acknowledge("Review it", look),
    ]);
  }

  function drawLatest(entry) {
    const { waiting } = outbox;
    const isUnsaved = waiting.some(({ key }) => key === entry?.key);
    fill(
      status,
      entry && (isUnsaved ? `Case ${entry.item.id}: ${entry.action}` : `Case ${entry.item.id} ${ACTS[entry.action].past}`),
      entry?.action === "reject" && entry.status === "escalated" && ", if a colleague agrees",
      entry?.promoted && ", now a reference",
      waiting.length > 0 && h("b", {}, ` ${waiting.length} unsaved`),
    );
    undo.hidden = !entry;
    undo.disabled = !entry || (shown && (shown.justUndone || shown.unasked || queue.lost));
    promote.hidden = promote.disabled = entry?.action !== "accept" || Boolean(entry.promoted);
  }

  async function decide(action) {
    const turn = shown, { rejections, require_reason: required } = queue.rules ?? {};
    const asks = action === "reject" && (rejections > 1 || required);
    const reason = asks ? await askReason(turn.item, queue.reasons) : undefined;
    if (asks && (!reason || turn !== shown || queue.lost)) return;
    note.handTo((text) => queue.decide({ action, reason, note: text }));
  }

  function takeBack() {
    queue.undo();
    afterGlance(Object.assign(shown, { justUndone: true }), { justUndone: false });
    draw();
  }

  function saveNote() {
    if (shown) note.handTo((text) => queue.add(shown.item, { action: "note", note: text }));
  }

  async function offerPromotion(item) {
    const choice = await askPromotion(item, (await queue.evidence(item)).signatures);
    if (choice) queue.add(item, { action: "promote", ...choice });
  }

  // Only someone at work keeps their hold, so an abandoned tab frees its cases.
  let renewed = Date.now();
  function renew() {
    if (Date.now() - renewed < RENEW_MS) return;
    renewed = Date.now();
    queue.refresh();
  }

  function reconnect() {
    if (connection === "online") queue.refresh();
    if (connection === "online" && shown?.pictures === "failed") loadPictures(shown);
    draw();
  }

  const listeners = { keydown: renew, pointermove: renew, connection: reconnect, pagehide: () => queue.release() };
  for (const [name, action] of Object.entries(listeners)) addEventListener(name, action, { signal });
  every(POLL_MS, () => shown || connection !== "online" || queue.refresh(), signal);
  const actions = h("div", { class: "actions" }, fill(latest, status, undo, promote), note.element, escalate, reject, accept);
  fill(root, heading, interruption, remarks, stage, actions);
  draw();
  queue.refresh();
}
