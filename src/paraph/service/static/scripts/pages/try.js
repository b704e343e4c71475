import { form, post } from "../api.js";
import { Comparison, loadedEvidence } from "../comparison.js";
import { button, fill, h, latestOnly, notes, progress } from "../dom.js";
import { PendingFiles, dropZone } from "../files.js";
import { scale, signatureTable, verdict } from "../findings.js";
import { signerInput } from "../signer_names.js";

export function tryPage(root, { caller }) {
  const [questioned, references] = [new PendingFiles(compare), new PendingFiles(compare)];
  const [answer, comparison, latest] = [h("div", { class: "stack" }), new Comparison(), latestOnly()];
  const onchange = () => retyped && compare();
  const [signer, known] = signerInput({ placeholder: "or a signer on file", "aria-label": "Signer", oninput: retype, onchange });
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
    fill(answer, progress("Comparing…"));
    try {
      const draw = await latest(ask());
      fill(answer, draw?.());
    } catch (error) {
      const refused = references.entries.find(({ file }) => error.message.startsWith(`${file.name} `));
      fill(answer, notes([error.message]), refused ? zoneButton(references, refused) : zoneAdvice([error]));
    }
  }

  function compare() {
    retyped = false;
    show(async () => {
      if (!questioned.entries.length || !(references.entries.length || signer.value)) return undefined;
      const against = signer.value ? { signer: signer.value } : references.fields("reference", "reference_page", "reference_zone");
      const { result, headline, standing, evidence } = await post("explain", form({ ...questioned.fields("image", "page", "zone"), ...against }));
      const loaded = await loadedEvidence(evidence);
      return () => {
        comparison.show(loaded, { first: Math.max(result.signatures.findIndex(({ score }) => score === result.score), 0) });
        return [
          verdict(result, headline, standing, zoneAdvice(result.reasons)),
          notes(result.warnings.map((each) => each.message)),
          signatureTable(result),
          comparison.element,
          scale(standing),
        ];
      };
    });
  }

  const zoneButton = (files, entry) => button("Choose or draw a zone", () => files.choosePlace(entry));
  const zoneAdvice = (reasons) => reasons.some(({ message }) => /\bzone\b/.test(message)) && zoneButton(questioned, questioned.entries[0]);

  const options = { drawing: true };
  fill(
    root,
    h("div", { class: "bar" }, h("h1", {}, "Try a signature"), h("p", { class: "muted" }, "Nothing here is stored or logged.")),
    h("div", { class: "halves" },
      h("section", { class: "panel", id: "questioned" },
        h("div", { class: "bar" }, h("h2", {}, "Questioned")),
        dropZone("Drop a signature or a document", ([file]) => questioned.set([{ file }]), { ...options, multiple: false }),
        questioned.element,
      ),
      h("section", { class: "panel", id: "references" },
        h("div", { class: "bar" }, h("h2", {}, "References"), caller.role === "admin" && [signer, known]),
        dropZone("Drop genuine signatures", addReferences, options),
        references.element,
      ),
    ),
    answer,
  );
}
