// Who has texted, what they were told, and blocking or erasing them.

import { get, path, post } from "../api.js";
import { fill, h } from "../dom.js";
import { when } from "../format.js";
import { conversationLink, traceLink } from "../service.js";
import { action, badge, card, empty, facts, field, form, heading, hint, listing, loaded, table } from "../widgets.js";

const BLOCKING = "Block this number? It will get no answer, not even to an emergency, and its watches end.";
const ERASING = "Erase this person's texts, positions, maps and watches? This cannot be undone.";

const COLUMNS = {
  Sender: (each) => [conversationLink(each.id, each.address ?? each.id), !each.via && hint("not by SMS")],
  "Last text": (each) => each.history.at(-1)?.text ?? "–",
  Place: (each) => each.place?.name ?? "–",
  Active: (each) => when(each.activeAt),
};

export function conversations() {
  const unblock = (sender) => post("/people/unblock", { conversationId: sender.conversationId }).then(blocked.reload);
  const blockedColumns = {
    Sender: (sender) => sender.address ?? [h("code", sender.conversationId), hint("Only a hash of the number is kept.")],
    "": (sender) => action("Unblock", () => unblock(sender)),
  };
  const blocked = listing("/people/blocked", {}, blockedColumns, "Nobody is blocked.");
  const found = h("div.stack", { "aria-live": "polite" });
  const find = async ({ number }) => {
    const { items } = await post("/people/find", { number });
    const block = () => post("/people/block", { number }).then(() => fill(found)).then(blocked.reload);
    const nothing = [empty("That number has no conversation."), action("Block", block, { confirm: BLOCKING })];
    fill(found, items.length ? table(COLUMNS, items) : nothing);
  };
  const number = h("input", { name: "number", type: "tel", required: true, autocomplete: "off" });
  return [
    heading("Conversations", "Most recently active first."),
    card(null, form("Find", find, field("Phone number", number)), found),
    card("Recent", listing("/conversations", {}, COLUMNS, "Nobody has texted yet.")),
    card("Blocked", blocked),
  ];
}

export function conversation(id) {
  const turns = {
    Text: (turn) => [h("div.quoted", turn.text || "(no words)"), hint(when(turn.createdAt))],
    Reply: (turn) => (turn.reply ? h("div.quoted", turn.reply.body) : [badge(turn.state), hint(turn.note)]),
    "": (turn) => traceLink(turn.id),
  };
  return loaded(async (reload) => {
    const person = await get(path`/conversations/${id}`);
    const change = (verb) => post(`/people/${verb}`, { conversationId: id });
    const known = facts({
      Standing: person.standing && badge(person.standing),
      Device: person.device + (person.textOnly ? ", no pictures" : ""),
      Language: { en: "English", es: "Spanish" }[person.language],
      "Last place": person.place?.name,
      Active: when(person.activeAt),
    });
    const controls = h(
      "div.row",
      person.standing === "blocked"
        ? action("Unblock", () => change("unblock").then(reload))
        : action("Block", () => change("block").then(reload), { confirm: BLOCKING }),
      action("Erase", () => change("erase").then(() => (location.hash = "#/conversations")), { confirm: ERASING }),
    );
    return [
      heading(person.address ?? person.id),
      card(null, known, controls),
      card("Texts", listing("/turns", { scope: id }, turns, "No text is kept.")),
    ];
  });
}
