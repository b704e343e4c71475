// One reviewer's cases. The next ones are loaded ahead, and decisions are saved in order while they work on.

import { get, post, postWhileLeaving } from "./api.js";
import { loadedEvidence } from "./comparison.js";
import { warn } from "./dom.js";

const HELD = 3, MOST_HELD = 20;

export class Queue {
  cases = []; // the first is the one to show
  backlog;
  decided = []; // of { item, action, promoted }, the latest last
  #evidence = new Map();
  #unsaved = new Set();
  #work = Promise.resolve();
  #jobs = 0;
  #changed;

  constructor(changed) {
    this.#changed = changed;
  }

  get busy() {
    return this.#jobs > 0;
  }

  get saving() {
    return this.#unsaved.size > 0;
  }

  evidence({ id }) {
    if (!this.#evidence.has(id)) {
      const loading = get(`cases/${id}/evidence`).then(loadedEvidence);
      loading.catch(() => this.#evidence.delete(id)); // whoever shows the case reports it
      this.#evidence.set(id, loading);
    }
    return this.#evidence.get(id);
  }

  // Renew the hold on these cases, and take more.
  refresh() {
    this.#inTurn(async () => {
      const count = Math.min(Math.max(HELD, this.cases.length + this.#unsaved.size), MOST_HELD);
      const claim = await post(`queue/claim?count=${count}`);
      const [shown] = this.cases;
      const held = claim.cases.filter(({ id }) => !this.#unsaved.has(id));
      const kept = held.filter(({ id }) => id === shown?.id);
      if (shown && !kept.length) warn(`Case ${shown.id} has gone to someone else.`);
      this.cases = [...kept, ...held.filter((each) => !kept.includes(each))];
      this.backlog = claim.backlog - this.#unsaved.size;
      const wanted = new Set([...this.cases, this.decided.at(-1)?.item].map((each) => each?.id));
      for (const id of this.#evidence.keys()) if (!wanted.has(id)) this.#evidence.delete(id);
      for (const each of this.cases) this.evidence(each);
    });
  }

  decide(action, note) {
    const entry = { item: this.cases.shift(), action };
    this.decided.push(entry);
    this.#unsaved.add(entry.item.id);
    this.backlog -= action !== "escalate";
    this.#inTurn(async () => {
      try {
        await this.#add(entry.item, { action, note });
      } catch (error) {
        this.decided = this.decided.filter((each) => each !== entry);
        warn(`Your decision on case ${entry.item.id} may not be saved. ${error.message}`);
      } finally {
        this.#unsaved.delete(entry.item.id);
      }
    });
    this.refresh();
  }

  // Resolves once the case is back in front.
  undo() {
    const entry = this.decided.at(-1);
    return this.#inTurn(async () => {
      if (!this.decided.includes(entry)) return;
      const reopened = await this.#add(entry.item, { action: "undo" });
      this.decided = this.decided.filter((each) => each !== entry);
      this.cases.unshift(reopened);
      this.backlog += entry.action !== "escalate";
    });
  }

  promote(entry, signer) {
    this.#inTurn(async () => {
      await this.#add(entry.item, { action: "promote", signer });
      entry.promoted = true;
    });
  }

  note(item, note) {
    return this.#inTurn(async () => {
      const noted = await this.#add(item, { action: "note", note });
      this.cases = this.cases.map((each) => (each.id === item.id ? noted : each));
      return true;
    });
  }

  // Finish saving, and give back what is held.
  async close() {
    this.#changed = () => {};
    await this.#work;
    await this.release();
  }

  release() {
    return postWhileLeaving("queue/release").catch(() => {}); // a hold also ends by itself
  }

  #add({ id }, act) {
    return post(`cases/${id}/decisions`, act);
  }

  #inTurn(job) {
    this.#jobs++;
    this.#work = this.#work.then(job).catch((error) => warn(error.message)).finally(() => {
      this.#jobs--;
      this.#changed();
    });
    this.#changed();
    return this.#work;
  }
}
