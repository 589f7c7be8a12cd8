// Who has texted, what they were told, and blocking or erasing them.

import { get, path, post } from "../api.js";
import { h } from "../dom.js";
import { when } from "../format.js";
import { entry, formWithResult } from "../forms.js";
import { conversationLink, traceLink } from "../service.js";
import { action, badge, card, excerpt, facts, heading, hint, listing, loaded, table } from "../widgets.js";

const blocking = (name) => `Block ${name} on every channel? It will get no answer, not even to an emergency, and its watches end.`;
const erasing = (name) => `Erase the texts, positions, maps and watches of ${name}? This cannot be undone.`;

const badges = (...states) => states.some(Boolean) && h("div.badges", [...new Set(states.filter(Boolean))].map(badge));

const COLUMNS = {
  Sender: (each) => [conversationLink(each.id, each.address ?? each.id), !each.via && hint("not by SMS"), badges(each.standing)],
  "Last text": ({ lastText, hasEmergency }) => [
    badges(hasEmergency && "emergency", lastText?.concern, lastText?.undelivered && "not_delivered"),
    lastText ? excerpt(lastText.text || "(no words)") : "–",
  ],
  Place: (each) => each.place?.name ?? "–",
  Active: (each) => when(each.activeAt),
};

export const undelivered = (turn) => turn.undelivered && h("div.error", badge("not_delivered"), " ", turn.undelivered.replace(/^Not delivered: (.)/, (_, first) => first.toUpperCase()));

export const replyCell = (turn) => (turn.reply ? [undelivered(turn), excerpt(turn.reply.body)] : [badge(turn.state), hint(turn.note)]);

export function conversations() {
  const recent = listing("/conversations", {}, COLUMNS, "Nobody has texted yet.");
  const change = async (verb, who) => {
    await post(`/people/${verb}`, who);
    if (found.hasChildNodes()) finder.requestSubmit();
    await Promise.all([recent.reload(), blocked.reload()]);
  };
  const blockedColumns = {
    Sender: (sender) =>
      sender.address ?? [h("code", sender.conversationId), hint("Only a hash is kept. Find a number above to see whether it is this one.")],
    "": ({ conversationId }) => action("Unblock", () => change("unblock", { conversationId })),
  };
  const blocked = listing("/people/blocked", {}, blockedColumns, "Nobody is blocked.");

  async function find(given) {
    const { items, number, standing } = await post("/people/find", given);
    const control =
      standing === "blocked"
        ? action("Unblock", () => change("unblock", { number }))
        : action("Block", () => change("block", { number }), { confirm: blocking(number) });
    return [
      h("div.row", h("strong", number), standing && badge(standing), control),
      items.length ? table(COLUMNS, items) : hint("That number has no conversation."),
    ];
  }

  const [finder, found] = formWithResult("Find", find, entry("Phone number", h("input", { name: "number", type: "tel", required: true, autocomplete: "off" })));
  return [heading("Conversations", "Most recently active first."), card(null, finder, found), card("Recent", recent), card("Blocked", blocked)];
}

export function conversation(id) {
  const turns = {
    Text: (turn) => [badges(turn.concern), excerpt(turn.text || "(no words)"), hint(when(turn.createdAt))],
    Reply: replyCell,
    "": (turn) => traceLink(turn.id),
  };
  return loaded(async (reload) => {
    const person = await get(path`/conversations/${id}`);
    const name = person.address ?? person.id;
    const change = (verb) => post(`/people/${verb}`, { conversationId: id });
    const known = facts({
      Standing: person.standing && badge(person.standing),
      Device: person.device + (person.textOnly ? ", no pictures" : ""),
      Language: new Intl.DisplayNames("en", { type: "language" }).of(person.language),
      "Last place": person.place?.name,
      Active: when(person.activeAt),
    });
    const controls = h(
      "div.row",
      person.standing === "blocked"
        ? action("Unblock", () => change("unblock").then(reload))
        : action("Block", () => change("block").then(reload), { confirm: blocking(name) }),
      action("Erase", () => change("erase").then(() => (location.hash = "#/conversations")), { confirm: erasing(name) }),
    );
    return [heading(name), card(null, known, controls), card("Texts", listing("/turns", { scope: id }, turns, "No text is kept."))];
  });
}
