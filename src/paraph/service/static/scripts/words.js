// Numbers and times for people.

export const ACTS = {
  accept: { past: "accepted", noun: "acceptance of" },
  reject: { past: "rejected", noun: "rejection of" },
  escalate: { past: "escalated", noun: "escalation of" },
  undo: { past: "undid that", noun: "undo of" },
  note: { past: "noted", noun: "note on" },
  reopen: { past: "reopened it" },
  promote: { past: "promoted", noun: "promotion of" },
};

export const number = (value) => value.toLocaleString("en");
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (share) => share.toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });
export const rate = (share) => share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const day = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });

export function ago(time) {
  const minutes = (Date.now() - new Date(time)) / 60_000;
  if (minutes < 1) return "just now";
  const [size, unit] = minutes < 60 ? [1, "minute"] : minutes < 2880 ? [60, "hour"] : [1440, "day"];
  return `${counted(Math.floor(minutes / size), unit)} ago`;
}

export const moment = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
// A date without a time would be read as midnight in UTC, which is the day before in the west.
export const calendarDay = (date) => day(`${date}T12:00`);
// Formatting the text itself keeps a large amount exact.
export const money = new Intl.NumberFormat("en", { minimumFractionDigits: 2 }).format;
export const signed = (score) => score.toLocaleString("en", { signDisplay: "exceptZero", minimumFractionDigits: 1, maximumFractionDigits: 1 }).replace("-", "−");

export function ruleInWords({ signers, needed, above, first_day: from, last_day: until }) {
  const who = needed === signers.length ? signers.join(" and ") : `any ${needed} of ${signers.join(", ") || "nobody"}`;
  return [who, above && `above ${money(above)}`, from && `from ${calendarDay(from)}`, until && `until ${calendarDay(until)}`].filter(Boolean).join(" ");
}

export function actInWords({ action, reason, signer, note }) {
  return [ACTS[action].past, reason && ` (${reason.replaceAll("_", " ")})`, signer && ` it for ${signer}`, note && `: ${note}`].filter(Boolean).join("");
}
