// The texts that a person should read: emergencies, and those that were not understood.

import { path, post } from "../api.js";
import { fill, h } from "../dom.js";
import { when } from "../format.js";
import { conversationLink, traceLink } from "../service.js";
import { action, card, excerpt, heading, hint, listing } from "../widgets.js";
import { replyCell } from "./conversations.js";

const CONCERNS = {
  emergency: ["Emergencies", "The service tells these senders to call for help. It alerts nobody."],
  possible_emergency: ["Possible emergencies", "These get their answer, with a line about 911."],
  not_understood: ["Not understood", "These show what your users need. A missing trail or name can be added under Trails."],
};

export function review() {
  const lists = h("div.stack");
  const draw = (all) => fill(lists, Object.keys(CONCERNS).map((concern) => section(concern, all)));
  const onchange = (event) => draw(event.target.checked);
  draw(false);
  return [
    heading("Review", "Newest first. A text leaves this list when you mark it, or when its conversation is no longer kept."),
    h("label.switch", h("input", { type: "checkbox", onchange }), "Include those already reviewed"),
    lists,
  ];
}

function section(concern, all) {
  const [title, lead] = CONCERNS[concern];
  const mark = (turn) => post(path`/turns/${turn.id}/review`, { reviewed: !turn.reviewedAt }).then(list.reload);
  const columns = {
    From: (turn) => [conversationLink(turn.scope, turn.address), hint(when(turn.createdAt)), !turn.via && hint("not by SMS")],
    Text: (turn) => excerpt(turn.text || "(no words)"),
    Reply: replyCell,
    "": (turn) => h("div.row", traceLink(turn.id), action(turn.reviewedAt ? "Put back" : "Mark reviewed", () => mark(turn))),
  };
  const list = listing("/turns", { [all ? "concern" : "toReview"]: concern }, columns, "There is none to review.");
  return card(title, hint(lead), list);
}
