import { connection, get, save } from "../api.js";
import { Comparison } from "../comparison.js";
import { answerFrom, dialogButtons } from "../dialogs.js";
import { button, every, fill, h, notice, singleClick } from "../dom.js";
import { keyButton } from "../keys.js";
import { NoteField } from "../note.js";
import { Queue, identity } from "../queue.js";
import { ACTS, ago, capital, counted, number } from "../words.js";

const GLANCE_MS = 250; // so that a key struck twice cannot decide a case unseen
const RENEW_MS = 60_000, POLL_MS = 5_000;

export function reviewPage(root, visit) {
  const { caller, outbox, signal } = visit;
  const [queue, comparison, note] = [new Queue(visit, draw), new Comparison(), new NoteField(caller.name, saveNote)];
  const [heading, interruption, remarks, stage, latest] =
    ["heading", "interruption", "remarks", "stage", "latest"].map((name) => h("div", { class: name }));
  const [escalate, reject, accept] = ["escalate", "reject", "accept"].map((action) =>
    keyButton(capital(action), action[0].toUpperCase(), singleClick(() => decide(action)), { class: action }));
  const undo = keyButton("Undo", "U", singleClick(() => queue.undo()), { class: "quiet" });
  const promote = keyButton("Promote", "P", () => offerPromotion(queue.latest.item), { class: "quiet" });
  const status = h("span", { role: "status" });
  let shown; // { item, pictures: "loading", "seen" or "failed", settled, unasked }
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
    if (!item) return;
    afterGlance(shown, { settled: true });
    loadPictures(shown);
  }

  async function loadPictures(turn) {
    turn.pictures = "loading";
    fill(stage); // one case's pictures must never stand under another's name
    try {
      const evidence = await queue.evidence(turn.item);
      if (turn !== shown) return;
      comparison.show(evidence, (page) => get(`cases/${turn.item.id}/pages/${page}`));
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

  function drawCase({ id, label, signers, submitted_at: time, status, warnings, reviews }) {
    const download = button("Original file", () => save(`cases/${id}/image`), { class: "link" });
    const unsent = outbox.waiting.filter(({ item, act }) => item === id && act.action === "note");
    const remark = ({ reviewer, action, note }) => h("p", {}, h("strong", {}, reviewer), ` ${ACTS[action].past}`, note && `: ${note}`);
    fill(
      heading,
      h("h1", {}, signers.join(" or ") || "No signer"),
      status === "escalated" && h("span", { class: "chip review" }, "Second review"),
      h("p", {}, [`Case ${id}`, label, ago(time)].filter(Boolean).join(" · "), " · ", download),
      h("p", { class: "backlog" }, h("strong", {}, number(queue.backlog ?? 0)), " waiting"),
    );
    fill(
      remarks,
      warnings.map(({ message }) => h("p", { class: "warning" }, message)),
      reviews.map(remark),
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
    else return fill(stage);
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
      entry?.promoted && ", now a reference",
      waiting.length > 0 && h("b", {}, ` ${waiting.length} unsaved`),
    );
    undo.hidden = !entry;
    undo.disabled = !entry || (shown && (!shown.settled || shown.unasked || queue.lost));
    promote.hidden = promote.disabled = entry?.action !== "accept" || Boolean(entry.promoted);
  }

  function decide(action) {
    note.handTo((text) => queue.decide({ action, note: text }));
  }

  function saveNote() {
    if (shown) note.handTo((text) => queue.add(shown.item, { action: "note", note: text }));
  }

  async function offerPromotion(item) {
    const { questioned } = await queue.evidence(item);
    const signer = await answerFrom(`Make a reference of case ${item.id}?`, (answer) => [
      questioned && h("img", { class: "specimen", src: questioned.picture, alt: "The accepted signature" }),
      h("p", {}, "Later signatures will be compared with it. Do this only when you know who signed."),
      dialogButtons(answer, item.signers.map((each) => button(`Add to ${each}`, () => answer(each), { class: "primary" }))),
    ]);
    if (signer) queue.add(item, { action: "promote", signer });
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
