// A person's decisions and notes stay in the browser's storage until the service has them.
// Each is an item of its own with an idempotency key, so tabs can share the storage and nothing is logged twice.

import { pause, post } from "./api.js";

const PREFIX = "paraph-unsaved:";
const RETRY_MS = 1_000;

// Everyone's, the oldest first. Each is { key, by, order, item, act }, and has a `refusal` if the service said no.
export function unsaved() {
  const names = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
  return names.map((name) => JSON.parse(localStorage.getItem(name))).filter(Boolean).sort((a, b) => a.order - b.order);
}

// It fires "change", and before that "answered" with the entry and, if it was saved, the case as it now stands.
export class Outbox extends EventTarget {
  #by;
  #session;
  #sending = false;

  // Nothing is sent once `session` is aborted, since the token may then be someone else's.
  constructor(by, session) {
    super();
    [this.#by, this.#session] = [by, session];
    addEventListener("storage", () => this.#changed(), { signal: session });
    this.#send();
  }

  get waiting() {
    return unsaved().filter(({ by, refusal }) => by === this.#by && !refusal);
  }

  get refused() {
    return unsaved().filter(({ by, refusal }) => by === this.#by && refusal);
  }

  add(item, act) {
    const entry = { key: crypto.randomUUID(), by: this.#by, order: (unsaved().at(-1)?.order ?? 0) + 1, item, act };
    this.#keep(entry);
    return entry.key;
  }

  retry(entry) {
    this.#keep({ ...entry, refusal: undefined });
  }

  discard({ key }) {
    localStorage.removeItem(PREFIX + key);
    this.#changed();
  }

  #keep(entry) {
    localStorage.setItem(PREFIX + entry.key, JSON.stringify(entry));
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
    this.#send();
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    for (let entry; !this.#session.aborted && ([entry] = this.waiting).length; ) {
      try {
        const saved = await post(`cases/${entry.item}/decisions`, entry.act, { key: entry.key, brief: true });
        localStorage.removeItem(PREFIX + entry.key);
        this.#answered({ entry, saved });
      } catch (error) {
        if (error.status === 401) break;
        if (error.temporary) await pause(RETRY_MS);
        else {
          this.#keep({ ...entry, refusal: { status: error.status, message: error.message } });
          this.#answered({ entry });
        }
      }
    }
    this.#sending = false;
  }

  #answered(detail) {
    this.dispatchEvent(new CustomEvent("answered", { detail }));
    this.#changed();
  }
}
