// A turn's tool calls, each with exactly what the model saw.

import { h } from "../dom.js";
import { seconds } from "../format.js";
import { flowerLink } from "../service.js";
import { badge, empty, hint, json } from "../widgets.js";

export function toolCalls(calls) {
  return calls.length ? h("ol.calls", calls.map(call)) : empty("No tool was called.");
}

function call({ name, by, arguments: given, result, seconds: took, jobId }) {
  // A receipt's `queued` means that the layer is fetched and on the stack.
  const state = result?.status === "queued" ? "fetched" : (result?.status ?? (result ? "done" : "waiting"));
  const brief = Object.entries(given).map(([key, value]) => `${key}: ${value?.name ?? JSON.stringify(value)}`);
  const summary = h("summary", h("code", name), badge(state), h("span.hint", seconds(took)), h("span.hint.brief", brief.join(", ")));
  const detail = h("div.stack", hint("Arguments"), json(given), hint("Result"), json(result), hint(`Called by: ${by} `, flowerLink(jobId)));
  return h("li", h("details", summary, detail));
}
