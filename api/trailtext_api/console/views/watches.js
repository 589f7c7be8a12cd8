// Who has asked to be alerted, and about where.

import { path, post, remove } from "../api.js";
import { h } from "../dom.js";
import { when } from "../format.js";
import { conversationLink } from "../service.js";
import { action, badge, card, filter, heading, hint, listing, search } from "../widgets.js";

const STATES = ["active", "expired", "stopped", "opted_out", "blocked"];

const owner = (watch) => watch.address ?? watch.scope;

export function watches() {
  const end = (watch) =>
    action("End now", () => remove(path`/watches/${watch.id}`).then(list.reload), {
      confirm: `End the watch of ${owner(watch)} on ${watch.place.name}? Its owner is told, and gets no more alerts from it.`,
    });
  const isLive = (watch) => watch.state === "active" && new Date(watch.endsAt) > new Date();
  const columns = {
    Place: (watch) => [
      h("strong", watch.place.name),
      hint(`Within ${Math.round(watch.radiusMiles)} miles`, watch.aheadMiles !== null && ", moving with the hiker"),
    ],
    Owner: (watch) => conversationLink(watch.scope, owner(watch)),
    State: (watch) => badge(watch.state === "active" && !isLive(watch) ? "ending" : watch.state),
    Until: (watch) => when(watch.endsAt),
    "": (watch) => isLive(watch) && end(watch),
  };
  const filters = { state: "active" };
  const list = listing((paging) => post("/watches/search", { text: filters.text, state: filters.state || null }, paging), {}, columns, "No watch fits.");
  return [
    heading("Watches", "A person starts one by texting WATCH, and is then alerted to new hazards there."),
    card(null, h("div.row", filter("State", STATES, filters, "state", list), search("Place or phone number", filters, "text", list)), list),
  ];
}
