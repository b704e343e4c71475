// Numbers and times for people.

export const ACTS = {
  accept: { past: "accepted", noun: "acceptance of" },
  reject: { past: "rejected", noun: "rejection of" },
  escalate: { past: "escalated", noun: "escalation of" },
  undo: { past: "undid that", noun: "undo of" },
  note: { past: "noted", noun: "note on" },
  promote: { past: "promoted", noun: "promotion of" },
};

export const number = (value) => value.toLocaleString("en");
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (share) => share.toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const day = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });

export function ago(time) {
  const minutes = (Date.now() - new Date(time)) / 60_000;
  if (minutes < 1) return "just now";
  const [size, unit] = minutes < 60 ? [1, "minute"] : minutes < 2880 ? [60, "hour"] : [1440, "day"];
  return `${counted(Math.floor(minutes / size), unit)} ago`;
}
