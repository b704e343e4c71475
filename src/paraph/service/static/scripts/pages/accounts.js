// Who must sign for each account.

import { erase, form, get, getIfThere, post, put, withQuery } from "../api.js";
import { answerFrom, dialogButtons } from "../dialogs.js";
import { Directory } from "../directory.js";
import { busy, button, fill, h, labelled, notes, select, submitted, table } from "../dom.js";
import { dropZone } from "../files.js";
import { signerLink } from "../signer_names.js";
import { calendarDay, counted, moment, money, ruleInWords } from "../words.js";

const accountPath = (id) => `accounts/${encodeURIComponent(id)}`;

export async function accountsPage(root, { rest }) {
  const figure = ({ rules }) => (rules.length ? counted(rules.length, "rule") : "ended");
  const directory = new Directory({ path: "accounts", one: "an account", filter: "prefix", figure, open, empty: showImport });
  const detail = h("section", { class: "stack" });

  async function open(id) {
    directory.choose(id);
    const account = await get(accountPath(id)), { rules, history } = account;
    if (directory.chosen !== id) return;
    const ruleRow = ({ signers, needed, above, first_day: from, last_day: until }) => [
      signers.map((each, index) => [index > 0 && ", ", signerLink(each)]), needed, above && money(above), from && calendarDay(from), until && calendarDay(until),
    ];
    const entryRow = (entry) => [
      ruleInWords(entry.rule), `${moment(entry.added_at)}, ${entry.added_by}`, entry.withdrawn_at && `${moment(entry.withdrawn_at)}, ${entry.withdrawn_by}`,
    ];
    fill(
      detail,
      h("div", { class: "bar" },
        h("div", {}, h("h1", {}, `Account ${id}`), h("a", { href: withQuery("#cases", { text: id }) }, "Cases")),
        button("Change", () => edit(account)),
        rules.length > 0 && button("End", () => end(account), { class: "reject" }),
      ),
      h("section", { class: "panel" },
        h("h2", {}, "Mandate"),
        rules.length ? table(["Signers", "Needed#", "Above#", "From", "Until"], rules.map(ruleRow)) : null,
        h("p", { class: "muted" }, rules.length ? "The rules with the highest limit that an amount exceeds must all be met, by different people." : "It has ended."),
      ),
      h("section", { class: "panel" }, h("h2", {}, "History"), table(["Rule", "Added", "Withdrawn"], history.toReversed().map(entryRow))),
    );
  }

  const changed = (id) => Promise.all([open(id), directory.load()]);

  function edit({ id, rules } = { rules: [] }) {
    const name = h("input", { required: true, maxlength: 200, value: id });
    const [rows, problem] = [h("div", { class: "stack" }, (rules.length ? rules : [{}]).map(ruleFields)), h("div")];
    async function keep() {
      const isTaken = !id && (await getIfThere(accountPath(name.value)));
      if (isTaken) return fill(problem, notes([`The account ${isTaken.id} is on file already. Open it to change its rules.`]));
      await changed((await put(accountPath(name.value), { rules: [...rows.children].map(typedRule) })).id);
    }
    directory.choose(id);
    fill(detail, h("form", { class: "stack", onsubmit: submitted(keep) },
      h("h1", {}, id ? `Account ${id}` : "New account"),
      !id && labelled("Account", name),
      rows,
      button("Add a rule", () => rows.append(ruleFields({})), { class: "link" }),
      problem,
      h("button", { class: "primary" }, "Save"),
    ));
  }

  async function end({ id, rules }) {
    const people = Object.fromEntries([["", "Everyone"], ...rules.flatMap(({ signers }) => signers.map((each) => [each, each]))]);
    const ending = await answerFrom(`End authority on account ${id}?`, (answer) => h("form", { class: "stack", onsubmit: submitted(answer) },
      labelled("Whose", select({ name: "signer" }, people, "")),
      labelled("Last day, if earlier items should still pass", h("input", { type: "date", name: "last_day" })),
      dialogButtons(answer, h("button", { class: "reject" }, "End it")),
    ));
    if (!ending) return;
    await erase(withQuery(accountPath(id), ending));
    await changed(id);
  }

  function showImport() {
    const notation = h("form", { class: "row" },
      labelled("Decimal mark", select({ name: "decimal_mark" }, { "": "Ask if unclear", ".": "Point: 1,234.50", ",": "Comma: 1.234,50" })),
      labelled("Dates", select({ name: "date_order" }, { "": "Ask if unclear", dmy: "Day first", mdy: "Month first" })),
    );
    const outcome = h("div", { role: "status" });
    async function take([file]) {
      const fields = form({ table: file, ...Object.fromEntries(new FormData(notation)) });
      fill(outcome);
      const { accounts, changed, without_references: missing } = await busy(detail, "Importing…", () => post("accounts", fields));
      const advice = missing.length > 0 && notes([`These signers have no references yet: ${missing.slice(0, 50).join(", ")}${missing.length > 50 ? "…" : "."}`]);
      fill(outcome, h("p", {}, `${counted(accounts, "account")} read, ${changed} changed.`), advice);
      await directory.load();
    }
    directory.choose(undefined);
    fill(
      detail,
      h("h1", {}, "Import mandates"),
      h("p", { class: "muted" }, "The columns are account, signers (set apart by |) and needed, and perhaps above, from and until. Each account in the file gets exactly its rows."),
      notation,
      dropZone("Drop a CSV file", take, { multiple: false }),
      outcome,
    );
  }

  root.classList.add("directory");
  const tools = [button("New account", () => edit(), { class: "primary" }), button("Import CSV", showImport), button("Amount bands", editBands)];
  fill(root, h("aside", { class: "stack" }, tools, directory.elements), detail);
  await directory.start(detail, decodeURIComponent(rest));
}

async function editBands() {
  const fields = ({ above, false_accept: rate } = {}) => h("div", { class: "row" },
    labelled("Above", h("input", { value: above, inputmode: "decimal" })),
    labelled("False-accept rate, such as 0.001", h("input", { value: rate, type: "number", step: "any", placeholder: "A person decides" })),
  );
  const rows = h("div", { class: "stack" }, (await get("bands")).map(fields), fields());
  const agreed = await answerFrom("Amount bands", (answer) => h("form", { class: "stack", onsubmit: submitted(answer) },
    h("p", { class: "muted" }, "A greater amount needs a closer match, or a person. Empty an amount to remove its band."),
    rows,
    dialogButtons(answer, h("button", { class: "primary" }, "Save")),
  ));
  const typed = [...rows.children].map((row) => [...row.querySelectorAll("input")].map(({ value }) => value));
  if (agreed) await put("bands", typed.filter(([above]) => above).map(([above, rate]) => ({ above, false_accept: rate || null })));
}

function ruleFields(rule) {
  const input = (name, attributes) => h("input", { name, value: rule[name], ...attributes });
  const row = h("div", { class: "rule" },
    labelled("Signers, set apart by |", input("signers", { required: true, value: rule.signers?.join(" | ") })),
    labelled("Needed", input("needed", { type: "number", min: 1, required: true, value: rule.needed ?? 1 })),
    labelled("Above", input("above", { inputmode: "decimal" })),
    labelled("From", input("first_day", { type: "date" })),
    labelled("Until", input("last_day", { type: "date" })),
    button("×", () => row.remove(), { class: "quiet", "aria-label": "Remove this rule" }),
  );
  return row;
}

function typedRule(row) {
  const typed = Object.fromEntries([...row.querySelectorAll("input")].filter(({ value }) => value).map(({ name, value }) => [name, value]));
  return { ...typed, signers: typed.signers.split("|") };
}
