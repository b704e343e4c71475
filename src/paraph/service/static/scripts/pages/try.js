import { form, get, post } from "../api.js";
import { Comparison, loadedEvidence } from "../comparison.js";
import { fill, h, latestOnly, notes } from "../dom.js";
import { dropZone, fileTile } from "../files.js";
import { capital } from "../words.js";

export function tryPage(root, { caller }) {
  const given = { image: [], reference: [] };
  const tiles = { image: h("div", { class: "files" }), reference: h("div", { class: "files" }) };
  const [answer, comparison, known] = [h("div"), new Comparison(), h("datalist", { id: "known" })];
  const signer = h("input", { list: "known", placeholder: "or a signer on file", "aria-label": "Signer", oninput: retype, onchange: compare });
  const [latestAnswer, latestNames] = [latestOnly(), latestOnly()];

  // An answer is about the name that stood there. The references are only set aside.
  function retype() {
    latestAnswer(Promise.resolve());
    fill(answer);
    tiles.reference.classList.toggle("unused", Boolean(signer.value));
    if (!signer.value) compare();
    suggest();
  }

  async function suggest() {
    const { items } = await latestNames(get("signers", { prefix: signer.value.trim(), limit: 20 }));
    fill(known, items.map(({ id }) => h("option", { value: id })));
  }

  function hold(field, files) {
    given[field] = files;
    if (field === "reference" && files.length) signer.value = "";
    tiles.reference.classList.toggle("unused", Boolean(signer.value));
    fill(tiles[field], files.map((file) => fileTile(file, () => hold(field, files.filter((each) => each !== file)))));
    compare();
  }

  async function ask() {
    if (!given.image.length || !(given.reference.length || signer.value)) return undefined;
    fill(answer, h("p", { class: "muted" }, "Comparing…"));
    const trial = await post("explain", form({ image: given.image, ...(signer.value ? { signer: signer.value } : given) }));
    return { ...trial, evidence: await loadedEvidence(trial.evidence) };
  }

  async function compare() {
    try {
      const trial = await latestAnswer(ask());
      if (!trial) return fill(answer);
      comparison.show(trial.evidence);
      fill(answer, verdict(trial), notes(trial.result.warnings.map((each) => each.message)), comparison.element, scale(trial));
    } catch (error) {
      fill(answer, notes([error.message]));
    }
  }

  const options = { drawing: true };
  fill(
    root,
    h("div", { class: "bar" }, h("h1", {}, "Try a signature"), h("p", { class: "muted" }, "Nothing here is stored or logged.")),
    h("div", { class: "halves" },
      h("section", { class: "panel", id: "questioned" },
        h("div", { class: "bar" }, h("h2", {}, "Questioned")),
        dropZone("Drop a signature or a document", ([file]) => hold("image", [file]), { ...options, multiple: false }),
        tiles.image,
      ),
      h("section", { class: "panel", id: "references" },
        h("div", { class: "bar" }, h("h2", {}, "References"), caller.role === "admin" && [signer, known]),
        dropZone("Drop genuine signatures", (files) => hold("reference", [...given.reference, ...files]), options),
        tiles.reference,
      ),
    ),
    answer,
  );
  if (caller.role === "admin") suggest();
}

function verdict({ result: { decision, reasons }, headline, standing }) {
  return h("section", { class: `verdict ${decision}` },
    h("div", {}, h("h2", {}, h("strong", {}, capital(decision)), " ", headline), reasons.map(({ message }) => h("p", {}, message))),
    standing && h("div", {}, h("h2", {}, h("span", { class: "muted" }, "Score "), h("b", {}, standing.text)), h("small", {}, standing.meaning)),
  );
}

function scale({ standing }) {
  return standing && h("figure", { class: "panel scale" },
    h("img", { src: standing.scale, alt: `Where the score ${standing.text} lies` }),
    h("figcaption", {}, "Full dots are genuine signatures and rings skilled forgeries, each 1 in 100 of the calibration’s trials."),
  );
}
