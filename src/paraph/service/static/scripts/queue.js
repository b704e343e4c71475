// One reviewer's cases. The next ones are loaded ahead, and the first never changes unless they ask.

import { get, post, postWhileLeaving } from "./api.js";
import { loadedEvidence } from "./comparison.js";

const HELD = 3, MAX_HELD = 20, MAX_UNDO = 50;

// A case that is scored again may hold another image or amount, and is then another thing to decide.
export const identity = (item) => item && `${item.id} ${item.version}`;

export class Queue {
  cases = []; // the first is the one to show
  backlog;
  rules;
  reasons; // for a rejection: their words, by code
  lost = false; // the first case was taken from them or changed, which they have yet to acknowledge
  current = false; // the service has answered since the last decision
  problem; // why it has not
  #decided; // of { item, action, key, promoted }, the latest last. It lasts as long as the tab
  #evidence = new Map();
  #moved = new Set(); // cases that a claim under way may be wrong about
  #claiming = false;
  #outdated = false;
  #outbox;
  #store;
  #changed;
  #signal;

  constructor({ caller, outbox, signal }, changed) {
    [this.#outbox, this.#signal, this.#store] = [outbox, signal, `paraph-decided:${caller.name}`];
    this.#changed = () => {
      if (signal.aborted) return;
      sessionStorage.setItem(this.#store, JSON.stringify(this.#decided.slice(-MAX_UNDO)));
      changed();
    };
    this.#decided = JSON.parse(sessionStorage.getItem(this.#store)) ?? [];
    this.#forgetRefused();
    outbox.addEventListener("answered", ({ detail }) => this.#answered(detail), { signal });
    signal.addEventListener("abort", () => this.release());
  }

  get latest() {
    return this.#decided.at(-1);
  }

  evidence(item) {
    const name = identity(item);
    if (!this.#evidence.has(name)) {
      const loading = get(`cases/${item.id}/evidence`).then(loadedEvidence);
      loading.catch(() => this.#evidence.delete(name)); // whoever shows the case reports it
      this.#evidence.set(name, loading);
    }
    return this.#evidence.get(name);
  }

  // Renew the hold on these cases, and take more.
  async refresh() {
    this.#outdated = true;
    if (this.#claiming) return;
    this.#claiming = true;
    while (this.#outdated && !this.#signal.aborted) {
      this.#outdated = false;
      this.#moved = new Set(this.#outbox.waiting.filter(({ act }) => act.action !== "note").map(({ item }) => item));
      const count = Math.min(Math.max(HELD, this.cases.length + this.#moved.size), MAX_HELD);
      try {
        this.#take(await post(`queue/claim?count=${count}`, undefined, { brief: true }));
      } catch (error) {
        [this.current, this.problem] = [false, error.message];
      }
      this.#changed();
    }
    this.#claiming = false;
  }

  decide(act) {
    const [item] = this.cases;
    this.#decided.push({ item, action: act.action, key: this.#move(item, act) });
    this.cases.shift();
    this.#changed();
  }

  undo() {
    const { item } = this.latest;
    this.#move(item, { action: "undo" });
    this.#decided.pop();
    this.cases = [item, ...this.cases.slice(this.lost ? 1 : 0).filter(({ id }) => id !== item.id)];
    this.lost = false;
    this.#changed();
  }

  // A note or a promotion.
  add(item, act) {
    this.#outbox.add(item.id, { ...act, version: item.version });
    this.#changed();
  }

  skipLost() {
    this.cases.shift();
    this.lost = false;
    this.#changed();
  }

  // While a decision is unsaved, the hold keeps a colleague from taking its case. It also ends by itself.
  release() {
    if (!this.#outbox.waiting.length) postWhileLeaving("queue/release");
  }

  #move(item, act) {
    const key = this.#outbox.add(item.id, { ...act, version: item.version });
    this.#moved.add(item.id);
    this.current = false;
    return key;
  }

  #take({ cases, backlog, rules, reasons }) {
    [this.rules, this.reasons] = [rules, reasons];
    const held = new Map(cases.filter(({ id }) => !this.#moved.has(id)).map((each) => [identity(each), each]));
    const kept = this.cases.map((each) => (this.#moved.has(each.id) ? each : held.get(identity(each))));
    this.lost ||= this.cases.length > 0 && !kept[0];
    if (this.lost) kept[0] = this.cases[0];
    this.cases = [...new Set([...kept.filter(Boolean), ...held.values()])];
    [this.backlog, this.current, this.problem] = [backlog, !this.#moved.size, undefined];
    const wanted = new Set([...this.cases, this.latest?.item].map(identity));
    for (const name of this.#evidence.keys()) if (!wanted.has(name)) this.#evidence.delete(name);
    for (const each of this.cases) this.evidence(each);
  }

  #answered({ entry: { item: id, act }, saved }) {
    this.#forgetRefused();
    if (saved) this.cases = this.cases.map((each) => (identity(each) === identity(saved) ? saved : each));
    else if (act.action === "undo" && this.cases[0]?.id === id) this.lost = true;
    const decision = this.#decided.findLast(({ item }) => item.id === id);
    if (saved && decision) Object.assign(decision, { status: saved.status }, act.action === "promote" && { promoted: true });
    this.#changed();
    this.refresh();
  }

  #forgetRefused() {
    const refused = new Set(this.#outbox.refused.map(({ key }) => key));
    this.#decided = this.#decided.filter(({ key }) => !refused.has(key));
  }
}
