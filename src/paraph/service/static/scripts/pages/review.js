import { get, save } from "../api.js";
import { Comparison } from "../comparison.js";
import { ask, button, fill, h, keyButton } from "../dom.js";
import { Queue } from "../queue.js";
import { PAST, ago, capital, counted, number } from "../words.js";

const GLANCE_MS = 250; // so that a key struck twice cannot decide a case unseen
const RENEW_MS = 60_000, POLL_MS = 5_000;

export function reviewPage(root) {
  const [queue, comparison] = [new Queue(draw), new Comparison()];
  const [heading, remarks, stage, latest] = ["heading", "remarks", "stage", "latest"].map((name) => h("div", { class: name }));
  const note = h("input", { maxlength: 4000, placeholder: "Add a note", "aria-label": "Note", onkeydown: finishNote });
  const decisions = ["escalate", "reject", "accept"].map((action) =>
    keyButton(capital(action), action[0].toUpperCase(), () => decide(action), { class: action }));
  const actions = h("div", { class: "actions" },
    latest,
    h("label", { class: "note" }, note, keyButton("", "N", () => note.focus(), { "aria-label": "Write a note", tabindex: -1 })),
    decisions,
  );
  const drafts = new Map(); // unsent notes, by case
  let shown, seen, undoing;

  function draw() {
    const [item] = queue.cases;
    if (item?.id !== shown?.id) turnTo(item);
    shown = item;
    if (item) drawCase(item);
    else drawEnd();
    for (const each of decisions) each.disabled = !item || seen !== item.id || undoing;
    decisions[0].disabled ||= item.status === "escalated";
    note.disabled = !item;
    drawLatest(queue.decided.at(-1));
  }

  async function turnTo(item) {
    if (shown && note.value) drafts.set(shown.id, note.value);
    [note.value, seen] = [drafts.get(item?.id) ?? "", undefined];
    drafts.delete(item?.id);
    if (actions.contains(document.activeElement)) document.activeElement.blur();
    if (!item) return;
    fill(stage); // one case's pictures must never stand under another's name
    try {
      const evidence = await queue.evidence(item);
      if (shown?.id !== item.id) return;
      comparison.show(evidence, (page) => get(`cases/${item.id}/pages/${page}`));
      fill(stage, comparison.element);
    } catch (error) {
      if (shown?.id !== item.id) return;
      fill(stage, notice("The pictures did not load", error.message, button("Try again", () => turnTo(item))));
    }
    setTimeout(() => {
      if (shown?.id === item.id) seen = item.id;
      draw();
    }, GLANCE_MS);
  }

  function drawCase({ id, label, signers, submitted_at: time, status, warnings, reviews }) {
    const download = button("Original file", () => save(`cases/${id}/image`), { class: "link" });
    fill(
      heading,
      h("h1", {}, signers.join(" or ") || "No signer"),
      status === "escalated" && h("span", { class: "chip review" }, "Second review"),
      h("p", {}, [`Case ${id}`, label, ago(time)].filter(Boolean).join(" · "), " · ", download),
      h("p", { class: "backlog" }, h("strong", {}, number(queue.backlog)), " waiting"),
    );
    fill(
      remarks,
      warnings.map(({ message }) => h("p", { class: "warning" }, message)),
      reviews.map(({ reviewer, action, note }) => h("p", {}, h("strong", {}, reviewer), ` ${PAST[action]}`, note && `: ${note}`)),
    );
  }

  function drawEnd() {
    fill(heading);
    fill(remarks);
    if (queue.busy && !stage.querySelector(".empty")) return fill(stage);
    const others = queue.backlog > 0 && `Colleagues have the other ${counted(queue.backlog, "case")}. `;
    const end = queue.backlog === undefined
      ? notice("The queue did not load", "Paraph keeps trying.")
      : notice("Nothing waits for you", [others, "New cases appear here as they arrive."]);
    end.classList.add("empty");
    fill(stage, end);
  }

  function drawLatest(entry) {
    fill(latest, entry && [
      h("span", { role: "status" }, `Case ${entry.item.id} ${PAST[entry.action]}`, entry.promoted && ", now a reference"),
      keyButton("Undo", "U", undo, { class: "quiet", disabled: undoing }),
      entry.action === "accept" && !entry.promoted && keyButton("Promote", "P", () => promote(entry), { class: "quiet" }),
    ]);
  }

  function decide(action) {
    const text = note.value;
    note.value = "";
    queue.decide(action, text);
  }

  async function undo() {
    undoing = true;
    await queue.undo();
    undoing = false;
    draw();
  }

  async function promote(entry) {
    const { id, signers } = entry.item;
    const answers = signers.map((signer) => `Add to ${signer}`);
    const text = "Later signatures will be compared with it. Do this only when you know who signed.";
    const choice = await ask(`Make a reference of case ${id}?`, text, answers);
    if (choice >= 0) queue.promote(entry, signers[choice]);
  }

  // Enter saves the note now. After Escape, it goes with the decision.
  async function finishNote({ key, isComposing }) {
    if (isComposing || (key !== "Enter" && key !== "Escape")) return;
    const [item, text] = [shown, note.value];
    note.blur();
    if (key !== "Enter" || !text.trim()) return;
    note.value = "";
    if (!(await queue.note(item, text)) && shown?.id === item.id) note.value ||= text;
  }

  // Only someone at work keeps their hold, so an abandoned tab frees its cases.
  let renewed = Date.now();
  function renew() {
    if (Date.now() - renewed < RENEW_MS) return;
    renewed = Date.now();
    queue.refresh();
  }

  const poll = setInterval(() => shown || queue.busy || document.hidden || queue.refresh(), POLL_MS);
  const listening = new AbortController();
  const listen = (name, action) => addEventListener(name, action, { signal: listening.signal });
  listen("keydown", renew);
  listen("pointermove", renew);
  listen("beforeunload", (event) => queue.saving && event.preventDefault());
  listen("pagehide", () => queue.release());
  fill(root, heading, remarks, stage, actions);
  queue.refresh();
  return () => {
    clearInterval(poll);
    listening.abort();
    return queue.close();
  };
}

function notice(title, text, ...rest) {
  return h("div", { class: "notice" }, h("h1", {}, title), h("p", { class: "muted" }, text), rest);
}
