// Whether all is well: incidents, queues, spend and each feed's age.

import { get, path, post } from "../api.js";
import { fill, h } from "../dom.js";
import { count, span, usd, when } from "../format.js";
import { overview } from "../service.js";
import { action, badge, callout, card, empty, facts, heading, hint, table } from "../widgets.js";

const REFRESH_MS = 10_000;
const ORDER = ["unavailable", "stale", "fresh", "idle"];
const ACCOUNTS = { model: "Model today", sms: "SMS today" };

export function status() {
  const age = h("span");
  const warning = h("div.stack", { role: "alert" });
  const box = h("div.stack", h("p.loading", { role: "status" }, "Loading…"));
  const controls = new Map();
  let [updatedAt, askedAt, latest, fault] = [null, 0, 0, null];

  async function reload() {
    const mine = ++latest;
    askedAt = Date.now();
    try {
      const [state, feeds] = await Promise.all([overview(), get("/feeds", { limit: 200 })]);
      if (mine !== latest) return;
      keepingFocus(box, () =>
        fill(
          box,
          verdict(state),
          tiles(state),
          h("div.pair", card("Queues", queues(state)), card("Set-up", setUp(state))),
          card("Feeds", feedTable(feeds.items, controls, reload)),
        ),
      );
      [updatedAt, fault] = [Date.now(), null];
    } catch (error) {
      if (!updatedAt || Date.now() - updatedAt > REFRESH_MS) fault = error.message;
      if (!updatedAt) fill(box);
    }
    showAge();
  }

  function showAge() {
    const ageMs = Date.now() - updatedAt;
    const isOld = Boolean(fault || (updatedAt && ageMs > 2 * REFRESH_MS));
    const problem = isOld ? `This page is out of date. ${fault ?? "The service is not answering."}` : "";
    fill(age, updatedAt && `Updated ${span(ageMs / 1000)} ago. `);
    if (warning.textContent !== problem) fill(warning, isOld && callout("bad", problem));
    box.classList.toggle("outdated", isOld);
  }

  const timer = setInterval(() => {
    if (!box.isConnected) return clearInterval(timer);
    showAge();
    if (!document.hidden && Date.now() - askedAt >= REFRESH_MS) reload();
  }, 1000);
  reload();
  return [heading("Status", [age, "It updates every 10 seconds."]), warning, box];
}

/** Redrawing would otherwise take the keyboard's place away. */
function keepingFocus(box, redraw) {
  const focused = box.contains(document.activeElement) && document.activeElement;
  redraw();
  if (!focused) return;
  const twin = focused.isConnected ? focused : [...box.querySelectorAll("a")].find((link) => link.href === focused.href);
  twin?.focus({ preventScroll: true });
}

function verdict({ incidents, objectStore, toReview }) {
  const faults = incidents.map((incident) => incident.detail);
  if (!objectStore) faults.unshift("The object store is not answering, so fire data and maps cannot be stored or read.");
  if (toReview.emergency) {
    faults.unshift(h("a", { href: "#/review" }, `${count(toReview.emergency, "emergency text has", "emergency texts have")} not been reviewed.`));
  }
  if (!faults.length) return h("div.callout.good.calm", h("strong", "Nothing needs your attention."));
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
    tile("Texts to review", Object.values(state.toReview).reduce((sum, each) => sum + each), h("a", { href: "#/review" }, "Review them")),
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

function feedTable(feeds, controls, reload) {
  if (!feeds.length) return empty("No feed has been listed yet. A refresh worker does that when it starts.");
  const refresh = (feed) => post(path`/feeds/${feed.id}/refresh`).then(reload);
  // A feed's buttons outlive each redraw, so that one which is working or has the focus stays as it is.
  const buttons = (feed) => {
    const key = `${feed.id} ${canAccept(feed) && feed.receivedCount}`;
    if (!controls.has(key)) controls.set(key, h("div.row", accept(feed, reload), action("Refresh", () => refresh(feed))));
    return controls.get(key);
  };
  const failed = (feed) => (feed.health === "idle" ? hint(`The last try failed: ${feed.error}`) : h("div.error", feed.error));
  const columns = {
    Feed: (feed) => [h("strong", feed.id), hint(feed.title), feed.error && failed(feed), doubt(feed)],
    Health: (feed) => [badge(feed.doubt && feed.health === "stale" ? "doubted" : feed.health), feed.health === "idle" && hint("not needed yet")],
    Age: (feed) => (feed.ageSeconds === null ? "–" : [span(feed.ageSeconds), hint(`stale after ${span(feed.staleAfterS)}`)]),
    Records: (feed) => [feed.recordCount?.toLocaleString() ?? "–", flaws(feed).map((flaw) => hint(flaw))],
    "": buttons,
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

const canAccept = (feed) => Boolean((feed.doubt && feed.doubt.kind !== "frozen") || feed.unlistedCount);

function accept(feed, reload) {
  if (!canAccept(feed)) return null;
  const confirm =
    `Believe that ${feed.id} (${feed.title}) now holds ${count(feed.receivedCount, "record")}? ` +
    "Senders will no longer be told of those that it has dropped. Check with the agency first.";
  return action("Accept", () => post(path`/feeds/${feed.id}/accept`).then(reload), { confirm });
}
