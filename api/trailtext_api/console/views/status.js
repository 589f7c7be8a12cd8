// Whether all is well: incidents, queues, spend and each feed's age.

import { get, path, post } from "../api.js";
import { h } from "../dom.js";
import { count, span, usd, when } from "../format.js";
import { overview } from "../service.js";
import { action, badge, card, empty, facts, heading, hint, loaded, table } from "../widgets.js";

const REFRESH_MS = 10_000;
const ORDER = ["unavailable", "stale", "fresh", "idle"];
const ACCOUNTS = { model: "Model today", sms: "SMS today" };

export function status() {
  const box = loaded(async (reload) => {
    const [state, feeds] = await Promise.all([overview(), get("/feeds", { limit: 200 })]);
    return [
      verdict(state),
      tiles(state),
      h("div.pair", card("Queues", queues(state)), card("Set-up", setUp(state))),
      card("Feeds", feedTable(feeds.items, reload)),
    ];
  });
  const timer = setInterval(() => {
    if (!box.isConnected) clearInterval(timer);
    // Redrawing would take the keyboard's place away, or a working button with it.
    else if (!document.hidden && !box.querySelector(":focus-visible, :disabled")) box.reload();
  }, REFRESH_MS);
  return [heading("Status", "Updates by itself every 10 seconds."), box];
}

function verdict({ incidents, objectStore }) {
  const faults = incidents.map((incident) => incident.detail);
  if (!objectStore) faults.unshift("The object store is not answering, so fire data and maps cannot be stored or read.");
  if (!faults.length) return h("div.callout.good", h("strong", "Nothing needs your attention."));
  const summary = `${count(faults.length, "thing needs", "things need")} your attention`;
  return h("div.callout.bad", h("strong", summary), h("ul", faults.map((fault) => h("li", fault))));
}

function tiles(state) {
  const tile = (label, figure, ...rest) => h("div.card.tile", hint(label), h("strong", figure), rest);
  const spent = ({ account, usd: soFar, budgetUsd }) =>
    tile(
      ACCOUNTS[account],
      usd(soFar),
      hint(`of ${usd(budgetUsd)}`),
      h("meter", { value: soFar, max: budgetUsd, high: 0.8 * budgetUsd, optimum: 0, "aria-label": ACCOUNTS[account] }),
    );
  return h(
    "div.tiles",
    tile("Waiting for an answer", state.inbox.normal + state.inbox.urgent, hint(`${state.inbox.urgent} urgent`)),
    tile("Failed deliveries", state.failedDeliveries, h("a", { href: "#/deliveries" }, "See deliveries")),
    state.spend.map(spent),
  );
}

function queues(state) {
  const columns = {
    Queue: (queue) => queue.name,
    Waiting: (queue) => queue.depth,
    Workers: (queue) => queue.workers || badge("down"),
  };
  return h("div.narrow", table(columns, state.queues));
}

const setUp = (state) =>
  facts({
    "Answers from": state.model ?? "The keyword planner (no model key)",
    SMS: state.twilio ? "Twilio" : "Off (no Twilio keys)",
    "Texts to you": state.operatorTexts ? "On" : "Off (needs Twilio and an operator number)",
    Data: state.sample ? "Sample: every fire is made up" : "Live",
  });

function feedTable(feeds, reload) {
  if (!feeds.length) return empty("No feed has been listed yet. A refresh worker does that when it starts.");
  const refresh = (feed) => post(path`/feeds/${feed.id}/refresh`).then(reload);
  const columns = {
    Feed: (feed) => [h("strong", feed.id), hint(feed.title), feed.error && h("div.error", feed.error), doubt(feed)],
    Health: (feed) => [badge(feed.health), feed.health === "idle" && hint("not needed yet")],
    Age: (feed) => (feed.ageSeconds === null ? "–" : [span(feed.ageSeconds), hint(`stale after ${span(feed.staleAfterS)}`)]),
    Records: (feed) => [feed.recordCount?.toLocaleString() ?? "–", flaws(feed).map((flaw) => hint(flaw))],
    "": (feed) => h("div.row", action("Refresh", () => refresh(feed)), accept(feed, reload)),
  };
  const worstFirst = (a, b) => ORDER.indexOf(a.health) - ORDER.indexOf(b.health) || a.id.localeCompare(b.id);
  return table(columns, feeds.toSorted(worstFirst));
}

function doubt({ doubt }) {
  if (!doubt) return null;
  const outcome = doubt.until ? ["If this lasts, it is believed at ", when(doubt.until), "."] : "Time alone will not clear this.";
  return [h("div.error", doubt.reason), hint("Doubted since ", when(doubt.since), ". ", outcome)];
}

const flaws = (feed) => [
  ...(feed.unlistedCount ? [`${feed.unlistedCount.toLocaleString()} no longer listed`] : []),
  ...Object.entries(feed.badRows).map(([fault, rows]) => `${rows.toLocaleString()} with ${fault}`),
];

function accept(feed, reload) {
  const isDoubted = feed.doubt && feed.doubt.kind !== "frozen";
  if (!isDoubted && !feed.unlistedCount) return null;
  const confirm =
    `Believe that ${feed.id} (${feed.title}) now holds ${count(feed.receivedCount, "record")}? ` +
    "Senders will no longer be told of those that it has dropped. Check with the agency first.";
  return action("Accept", () => post(path`/feeds/${feed.id}/accept`).then(reload), { confirm });
}
