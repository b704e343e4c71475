import { blob, erase, form, get, post, save, withQuery } from "../api.js";
import { cardForm } from "../card.js";
import { confirmed } from "../dialogs.js";
import { Directory } from "../directory.js";
import { busy, button, fill, h, labelled, notes, submitted } from "../dom.js";
import { PendingFiles, blobImage, dropZone } from "../files.js";
import { mayEnrol, signerPath } from "../signer_names.js";
import { counted, day } from "../words.js";

export async function signersPage(root, { rest }) {
  const directory = new Directory({ path: "signers", one: "a signer", filter: "contains", figure: (each) => inUse(each.references).length, open, empty: enrolNew });
  const detail = h("section");

  async function open(id, fresh = []) {
    directory.choose(id);
    const { references, enrolled_at: since, warnings } = await get(signerPath(id));
    if (directory.chosen !== id) return;
    const change = async (reference, action) => {
      await post(`references/${reference.id}/${action}`);
      await Promise.all([open(id), directory.load()]);
    };
    const facts = `${counted(inUse(references).length, "reference")} in use · enrolled ${day(since)} · `;
    fill(
      detail,
      h("div", { class: "bar" },
        h("div", {}, h("h1", {}, id), h("p", { class: "muted" }, facts, h("a", { href: withQuery("#cases", { text: id }) }, "Cases"))),
        button("Export", () => save(`export/${signerPath(id)}`, { name: `${id}.zip` })),
        button("Erase", () => eraseSigner(id), { class: "reject" }),
      ),
      notes([...new Set([...fresh, ...warnings].map((each) => each.message))]),
      h("div", { class: "gallery" }, references.map((each) => referenceCard(each, change))),
      enrolmentForm("Drop genuine signatures here to add them", { id }),
    );
  }

  // For a signer on file, files are enrolled as they are dropped, and wait here only if they are refused.
  function enrolmentForm(label, { id, input }) {
    const [problem, submit] = [h("div"), h("button", { class: "primary", hidden: true }, "Enrol")];
    const files = new PendingFiles(() => {
      fill(problem);
      submit.hidden = !files.entries.length;
    });
    async function enrol() {
      if (!files.entries.length || (input && !(await mayEnrol(input.value)))) return;
      const fields = { signer: id ?? input.value, ...files.fields("image", "page", "zone") };
      try {
        const { signer, warnings } = await busy(element, "Enrolling…", () => post("signers", form(fields)));
        await Promise.all([open(signer, warnings), directory.load()]);
        root.scrollIntoView();
      } catch (error) {
        const refused = files.entries.find(({ file }) => error.message.startsWith(`${file.name} `));
        const remedies = refused && h("div", { class: "row" },
          button("Choose or draw a zone", () => files.choosePlace(refused)),
          error.places && button("Give each box to a person", () => showCard(refused.file)),
        );
        fill(problem, notes([error.message]), remedies).scrollIntoView({ block: "nearest" });
      }
    }
    const take = (added) => {
      files.add(added);
      if (id) enrol();
    };
    const element = h("form", { class: "stack", onsubmit: submitted(enrol) },
      input && [h("h1", {}, "New signer"), labelled("Signer’s ID", input)],
      dropZone(label, take, { drawing: Boolean(input) }),
      files.element,
      problem,
      submit,
    );
    return element;
  }

  function show(...content) {
    directory.choose(undefined);
    fill(detail, content);
  }

  function enrolNew() {
    const input = h("input", { required: true, maxlength: 200 });
    show(enrolmentForm("Drop five or more genuine signatures here", { input }));
    input.focus();
  }

  function askForCard() {
    const zone = dropZone("Drop a signature card, or any page that people have signed", ([file]) => showCard(file), { multiple: false });
    show(h("div", { class: "stack" }, h("h1", {}, "Enrol from a card"), zone));
  }

  function showCard(file) {
    show(cardForm(file, () => directory.load()));
  }

  async function eraseSigner(id) {
    const plan = await get(`erasure/${signerPath(id)}`);
    const shared = [[plan.kept_cases, "joint case"], [plan.redacted_files, "shared file"], [plan.mandates, "mandate rule"]].filter(([count]) => count);
    const text = [
      `This destroys ${counted(plan.references, "reference")} and ${counted(plan.cases, "case")} with their images, and cannot be undone.`,
      shared.length > 0 && ` What is someone else’s too stays, without ${id}: ${shared.map((each) => counted(...each)).join(", ")}.`,
    ];
    if (!(await confirmed(`Erase ${id}?`, text, "Erase for good", "reject"))) return;
    await busy(detail, "Erasing…", () => erase(signerPath(id)));
    show();
    await directory.start(detail);
  }

  root.classList.add("directory");
  fill(root, h("aside", { class: "stack" }, button("New signer", enrolNew, { class: "primary" }), button("From a card", askForCard), directory.elements), detail);
  await directory.start(detail, decodeURIComponent(rest));
}

const inUse = (references) => references.filter((each) => !each.retired_at);

function referenceCard(reference, change) {
  const { id, name, retired_at: retired, added_at: added } = reference;
  const picture = h("div");
  blob(`references/${id}/ink`).then(
    (ink) => fill(picture, blobImage(ink, name)),
    (error) => fill(picture, error.message),
  );
  const toggle = button(retired ? "Restore" : "Retire", () => change(reference, retired ? "restore" : "retire"), { class: "quiet" });
  const caption = h("span", {}, name, h("small", {}, retired ? `Retired ${day(retired)}` : day(added)));
  return h("figure", { class: retired ? "panel retired" : "panel" }, picture, h("figcaption", {}, caption, toggle));
}
