// Outbound messages, and what became of them.

import { path, post } from "../api.js";
import { h } from "../dom.js";
import { when } from "../format.js";
import { conversationLink, traceLink } from "../service.js";
import { action, badge, card, excerpt, filter, heading, hint, listing } from "../widgets.js";

const STATES = ["failed", "pending", "sending", "queued", "sent", "delivered", "cancelled"];

export function deliveryColumns(reload) {
  const retry = async (message) => {
    await post(path`/deliveries/${message.id}/retry`);
    await reload();
  };
  return {
    To: (message) => [
      message.purpose === "operator" ? "You" : conversationLink(message.scope, message.address),
      hint(when(message.createdAt)),
    ],
    Message: (message) => [excerpt(message.body || "(a map)"), hint(message.purpose, " ", traceLink(message.turnId))],
    State: ({ state, resentState, errorCode, note }) => [
      resentState ? ["Sent again: ", badge(resentState)] : badge(state),
      hint(resentState && "First try. ", note, errorCode && ` (Code ${errorCode})`),
    ],
    "": (message) => message.canRetry && action("Send again", () => retry(message)),
  };
}

export function deliveries() {
  const filters = { state: "failed" };
  const columns = deliveryColumns(() => list.reload());
  const list = listing("/deliveries", filters, columns, "No message is in this state.");
  return [
    heading("Deliveries", "What the SMS provider last said of each message."),
    card(null, h("div.row", filter("State", STATES, filters, "state", list)), list),
  ];
}
