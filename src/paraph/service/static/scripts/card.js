// Enrol from a card: see its boxes, and give each to a person.

import { form, post } from "./api.js";
import { busy, button, fill, h, notes, submitted } from "./dom.js";
import { PlacePicker, lookInFile } from "./place.js";
import { mayEnrol, signerInput, signerLink } from "./signer_names.js";
import { counted } from "./words.js";

// `enrolled` is called after each person.
export function cardForm(file, enrolled) {
  const rows = new Map(); // by place: { input, element }
  const [list, outcome] = [h("div", { class: "stack" }), h("div")];
  const picker = new PlacePicker(lookInFile(file), (place) => addRows().get(place).input.focus(), addRows);
  const waiting = () => [...rows].filter(([, { input }]) => !input.readOnly);

  function addRows() {
    for (const [index, place] of picker.places.entries()) {
      if (rows.has(place)) continue;
      const [input, known] = signerInput({ "aria-label": `Signer of box ${index + 1}`, placeholder: "Signer’s ID" });
      const above = [...rows.values()].at(-1)?.input;
      const ditto = above && button("As above", () => input.readOnly || (input.value = above.value), { class: "link" });
      rows.set(place, { input, element: h("div", { class: "box" }, h("b", {}, index + 1), picker.crop(place), h("div", {}, input, known, ditto)) });
    }
    fill(list, [...rows.values()].map((each) => each.element), !rows.size && h("p", { class: "muted" }, "No signature was found. Drag on the page to draw a zone."));
    return rows;
  }

  // One person's refusal leaves the others enrolled, and their own boxes open for another try.
  async function enrol() {
    const people = Map.groupBy(waiting().filter(([, { input }]) => input.value.trim()), ([, { input }]) => input.value.trim());
    fill(outcome, !people.size && notes(["Type an ID beside each box that you want to enrol."]));
    for (const [id, own] of people) {
      if (!(await mayEnrol(id))) continue;
      const named = own.map(([place]) => new File([file], `${file.name}, box ${picker.places.indexOf(place) + 1}`));
      const fields = { signer: id, image: named, page: own.map(([place]) => place.page), zone: own.map(([place]) => place.zone) };
      try {
        const { signer, added, warnings } = await busy(element, `Enrolling ${id}…`, () => post("signers", form(fields)));
        for (const [, { input }] of own) input.readOnly = true;
        outcome.append(h("div", { role: "status" }, h("p", {}, signerLink(signer), `: ${counted(added, "reference")} added.`), notes(warnings.map((each) => each.message))));
        enrolled();
      } catch (error) {
        outcome.append(notes([`${id}: ${error.message}`]));
      }
    }
    outcome.scrollIntoView({ block: "nearest" });
  }

  const element = h("form", { class: "stack", onsubmit: submitted(enrol) },
    h("h1", {}, file.name),
    h("p", { class: "muted" }, "Give each box to a person, or leave it empty. Drag on the page to add one that was missed."),
    h("div", { class: "card" }, picker.element, list),
    outcome,
    h("button", { class: "primary" }, "Enrol"),
  );
  picker.load();
  return element;
}
