// Figures and times as people read them.

import { h } from "./dom.js";

const CLOCK = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" };

export function span(seconds) {
  if (seconds < 90) return `${Math.max(0, Math.round(seconds))} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.round(seconds / 3600)} h`;
  return `${Math.round(seconds / 86400)} days`;
}

export const seconds = (value) => (value == null ? "–" : `${value.toFixed(value < 10 ? 2 : 0)} s`);

export const usd = (value, digits = 2) => `$${value.toFixed(digits)}`;

export const count = (n, one, many = `${one}s`) => `${n.toLocaleString()} ${n === 1 ? one : many}`;

export const words = (name) => name.replaceAll("_", " ");

export function when(iso) {
  const at = new Date(iso);
  const year = at.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return h("time", { datetime: iso }, at.toLocaleString(undefined, { ...CLOCK, year }));
}

export const mile = (value) => `${+value.toFixed(2)}`;

export const miles = (stretch) => `${stretch.trailName}, miles ${mile(stretch.fromMile)} to ${mile(stretch.toMile)}`;

export const people = (n) => count(n, "person", "people");
