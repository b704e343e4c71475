import { form, post } from "../api.js";
import { Comparison, loadedEvidence } from "../comparison.js";
import { button, fill, h, latestOnly, notes, progress, table } from "../dom.js";
import { PendingFiles, dropZone, isTable } from "../files.js";
import { scale, signatureTable, verdict } from "../findings.js";
import { signerInput, signerLink } from "../signer_names.js";
import { signed } from "../words.js";

export function tryPage(root, { caller }) {
  const [questioned, references] = [new PendingFiles(compare), new PendingFiles(compare)];
  const [answer, comparison, latest] = [h("div", { class: "stack" }), new Comparison(), latestOnly()];
  const onchange = () => retyped && compare();
  const [signer, known] = signerInput({ placeholder: "or a signer on file", "aria-label": "Signer", oninput: retype, onchange });
  const whose = button("Whose is it?", identify, { disabled: true });
  const asked = () => questioned.fields("image", "page", "zone");
  let retyped = false;

  // An answer is about the name that stood there. The references are only set aside.
  function retype() {
    retyped = true;
    show(async () => {});
    if (!signer.value) compare();
  }

  function addReferences(files) {
    signer.value = "";
    references.add(files);
  }

  // `ask` resolves to a function that draws the answer. Only the latest one is called.
  async function show(ask) {
    references.element.classList.toggle("unused", Boolean(signer.value));
    whose.disabled = !questioned.entries.length;
    fill(answer, progress("Comparing…"));
    try {
      const draw = await latest(ask());
      fill(answer, draw?.());
    } catch (error) {
      const refused = references.entries.find(({ file }) => error.message.startsWith(`${file.name} `));
      fill(answer, notes([error.message]), refused ? zoneButton(references, refused) : zoneAdvice([error]));
    }
  }

  function against() {
    if (signer.value) return { signer: signer.value };
    const [first, ...others] = references.entries;
    return isTable(first.file) && !others.length ? { form: first.file } : references.fields("reference", "reference_page", "reference_zone");
  }

  function compare() {
    retyped = false;
    show(async () => {
      if (!questioned.entries.length || !(references.entries.length || signer.value)) return undefined;
      const { result, headline, standing, evidence } = await post("explain", form({ ...asked(), ...against() }));
      const loaded = await loadedEvidence(evidence);
      const best = result.fields.length ? 0 : result.signatures.findIndex(({ score }) => score === result.score);
      return () => {
        comparison.show(loaded, { first: Math.max(best, 0) });
        return [
          verdict(result, headline, standing, !result.fields.length && zoneAdvice(result.reasons)),
          notes(result.warnings.map((each) => each.message)),
          signatureTable(result),
          comparison.element,
          scale(standing),
        ];
      };
    });
  }

  function identify() {
    show(async () => {
      const candidates = await post("identify", form(asked()));
      const row = (each) => [signerLink(each.signer), signed(each.score), each.matches && h("span", { class: "chip accept" }, "Matches"), compareButton(each.signer)];
      const finding = candidates.some((each) => each.matches) ? "The likeliest signers" : "Nobody on file matches well enough";
      return () => h("section", { class: "panel", id: "candidates" }, h("h2", {}, finding), table(["Signer", "Score#", "", ""], candidates.map(row)));
    });
  }

  function compareButton(id) {
    const choose = () => {
      signer.value = id;
      compare();
    };
    return button("Compare", choose, { class: "link" });
  }

  const zoneButton = (files, entry) => button("Choose or draw a zone", () => files.choosePlace(entry));
  const zoneAdvice = (reasons) => reasons.some(({ message }) => /\bzone\b/.test(message)) && zoneButton(questioned, questioned.entries[0]);

  const [options, isAdmin] = [{ drawing: true }, caller.role === "admin"];
  fill(
    root,
    h("div", { class: "bar" }, h("h1", {}, "Try a signature"), h("p", { class: "muted" }, "Nothing here is stored or logged.")),
    h("div", { class: "halves" },
      h("section", { class: "panel", id: "questioned" },
        h("div", { class: "bar" }, h("h2", {}, "Questioned"), isAdmin && whose),
        dropZone("Drop a signature or a document", ([file]) => questioned.set([{ file }]), { ...options, multiple: false }),
        questioned.element,
      ),
      h("section", { class: "panel", id: "references" },
        h("div", { class: "bar" }, h("h2", {}, "References"), isAdmin && [signer, known]),
        dropZone("Drop genuine signatures, or a form’s CSV", addReferences, options),
        references.element,
      ),
    ),
    answer,
  );
}
