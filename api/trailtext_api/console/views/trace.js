// All that was done for one text.

import { download, get, path } from "../api.js";
import { h } from "../dom.js";
import { count, seconds, usd, when } from "../format.js";
import { conversationLink, mapPicture } from "../service.js";
import { action, badge, card, empty, facts, heading, hint, loaded, table } from "../widgets.js";
import { toolCalls } from "./calls.js";
import { deliveryColumns } from "./deliveries.js";
import { jobColumns } from "./jobs.js";

const LAYER_COLUMNS = {
  Layer: (layer) => [h("code", layer.id), hint(layer.place?.name)],
  State: (layer) => [badge(layer.status === "queued" ? "fetched" : layer.status), layer.stale && badge("stale"), hint(layer.note)],
  Features: (layer) => layer.featureCount ?? "–",
  Checked: (layer) => (layer.checkedAt ? when(layer.checkedAt) : "–"),
  "": (layer) => layer.blob && h("div.row", save(layer, "GeoJSON", "geojson", "geojson"), save(layer, "GeoParquet", "geoparquet", "parquet")),
};

function save(layer, label, format, suffix) {
  const route = path`/conversations/${layer.scope}/layers/${layer.id}/download?format=${format}`;
  return action(label, () => download(route, `${layer.id}.${suffix}`));
}

export function trace(id) {
  return loaded(async (reload) => {
    const turn = await get(path`/turns/${id}`);
    const exchange = h(
      "div.thread.whole",
      h("p.bubble.theirs", turn.text || "(no words)"),
      turn.reply && h("p.bubble.ours", turn.reply.body),
      turn.note && h("p.bubble.note", turn.note),
    );
    const unsent = turn.via ? "Nothing was sent." : "This text came through the console or the API, so no SMS was sent.";
    return [
      heading("Trace", [conversationLink(turn.scope, turn.address), " · ", when(turn.createdAt), " ", badge(turn.state)]),
      card(null, figures(turn)),
      h(
        "div.pair",
        h("div.stack", card("Exchange", exchange), check(turn), card("Tool calls", toolCalls(turn.calls))),
        turn.mapUrl && mapPicture(turn.mapUrl),
      ),
      turn.layers.length > 0 && card("Layers", table(LAYER_COLUMNS, turn.layers)),
      turn.jobs.length > 0 && card("Jobs", table(jobColumns(reload), turn.jobs)),
      card("Delivery", turn.deliveries.length ? table(deliveryColumns(reload), turn.deliveries) : empty(unsent)),
    ];
  });
}

function figures({ reply, timings, usage, cost }) {
  const input = usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
  return facts({
    "Written by": reply?.author,
    "In the inbox": seconds(timings.inboxS),
    "In all": seconds(timings.totalS),
    Model: usage.calls && `${count(usage.calls, "call")}, ${seconds(timings.modelS)}`,
    Tokens: usage.calls && `${input.toLocaleString()} in, ${usage.outputTokens.toLocaleString()} out`,
    "Model cost": usd(cost.modelUsd, 4),
    "SMS cost": usd(cost.smsUsd, 4),
  });
}

function check({ transcript, reply }) {
  if (transcript?.failure) return card("The model gave no reply", h("p", transcript.failure));
  if (!reply?.verdict) return null;
  const { passed, reasons } = reply.verdict;
  return card(
    "Reply check",
    h("p", badge(passed ? "passed" : "failed"), !passed && " A template was sent in place of this draft."),
    !passed && h("p.bubble.note", transcript?.draft),
    reasons.length > 0 && h("ul", reasons.map((reason) => h("li", reason))),
  );
}
