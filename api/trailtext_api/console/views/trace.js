// All that was done for one text.

import { download, get, path } from "../api.js";
import { h } from "../dom.js";
import { count, seconds, usd, when, words } from "../format.js";
import { conversationLink, mapPicture, traceLink } from "../service.js";
import { action, badge, callout, card, empty, facts, heading, hint, loaded, table } from "../widgets.js";
import { toolCalls } from "./calls.js";
import { undelivered } from "./conversations.js";
import { deliveryColumns } from "./deliveries.js";
import { jobColumns } from "./jobs.js";

const AUTHORS = { model: "The model", template: "The keyword planner", fixed: "A fixed reply" };

const LAYER_COLUMNS = {
  Layer: (layer) => [h("code", layer.id), hint(layer.place?.name)],
  State: (layer) => [badge(layer.status === "queued" ? "fetched" : layer.status), layer.stale && badge("stale"), hint(layer.note)],
  Features: (layer) => layer.featureCount ?? "–",
  Checked: (layer) => (layer.checkedAt ? when(layer.checkedAt) : "–"),
  "": (layer) => layer.blob && h("div.row", save(layer, "GeoJSON", "geojson"), save(layer, "GeoParquet", "geoparquet")),
};

function save(layer, label, format) {
  const route = path`/conversations/${layer.scope}/layers/${layer.id}/download?format=${format}`;
  return action(label, () => download(route));
}

export function trace(id) {
  return loaded(async (reload) => {
    const turn = await get(path`/turns/${id}`);
    const exchange = h(
      "div.thread.whole",
      h("p.bubble.theirs", turn.text || "(no words)"),
      turn.reply && h("p.bubble.ours", turn.reply.body),
      undelivered(turn),
      turn.questionTurnId && hint("The question in this text has its own answer. ", traceLink(turn.questionTurnId)),
      turn.note && h("p.bubble.note", turn.note),
    );
    const unsent = turn.via ? "Nothing was sent." : "This text came through the console or the API, so no SMS was sent.";
    return [
      heading("Trace", [conversationLink(turn.scope, turn.address), " · ", when(turn.createdAt), " ", badge(turn.state), " ", turn.concern && badge(turn.concern)]),
      card(null, figures(turn)),
      h(
        "div.pair",
        h("div.stack", card("Exchange", exchange), making(turn), card("Tool calls", toolCalls(turn.calls))),
        turn.mapUrl && mapPicture(turn.mapUrl),
      ),
      turn.layers.length > 0 && card("Layers", table(LAYER_COLUMNS, turn.layers)),
      turn.jobs.length > 0 && card("Jobs", table(jobColumns(reload), turn.jobs), h("a", { href: path`#/jobs/${turn.id}` }, "Filter these in Jobs")),
      card("Delivery", turn.deliveries.length ? table(deliveryColumns(reload), turn.deliveries) : empty(unsent)),
    ];
  });
}

function figures({ reply, timings, usage, cost }) {
  const input = usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
  return facts({
    "Chosen by": AUTHORS[reply?.author],
    "In the inbox": seconds(timings.inboxS),
    "In all": seconds(timings.totalS),
    Model: usage.calls && `${count(usage.calls, "call")}, ${seconds(timings.modelS)}`,
    Tokens: usage.calls && `${input.toLocaleString()} in, ${usage.outputTokens.toLocaleString()} out`,
    "Model cost": usd(cost.modelUsd, 4),
    "SMS cost": usd(cost.smsUsd, 4),
  });
}

const STATEMENT_COLUMNS = {
  Words: (each) => [h(each.fate === "dropped" ? "div.quoted.unsent" : "div.quoted", each.text), hint(kindOf(each))],
  Outcome: (each) => [badge(each.fate), hint(each.why)],
};

const kindOf = ({ kind, must }) => (kind === "own_words" ? "the model's own words" : words(kind)) + (must ? ", must be told" : "");

/** What the model wrote, and what became of each statement. */
function making({ transcript, reply }) {
  const statements = reply?.statements ?? [];
  if (!transcript && !statements.length) return null;
  // A turn from before statements were recorded has only the reasons.
  const reasons = statements.length ? [] : (reply?.verdict?.reasons ?? []);
  const chooser = reply?.author === "model" ? "the model" : "the keyword planner";
  return card(
    "How the reply was made",
    transcript?.failure && callout("warn", `The model gave no reply. ${transcript.failure}`),
    transcript?.emergency && h("p", "The model found an emergency, so the fixed reply was sent."),
    transcript?.draft && h("div", hint("The model's draft. Braces refer to statements that code wrote."), h("p.bubble.note", transcript.draft)),
    reasons.map((reason) => h("p", reason)),
    statements.length > 0 && [
      hint(`A cited statement was chosen by ${chooser}, an added one was put in by code, and a dropped one was not sent.`),
      table(STATEMENT_COLUMNS, statements),
    ],
  );
}
