// Outbound messages, and what became of them.

import { path, post } from "../api.js";
import { h } from "../dom.js";
import { when } from "../format.js";
import { conversationLink, traceLink } from "../service.js";
import { action, badge, card, filter, heading, hint, listing } from "../widgets.js";

const STATES = ["failed", "pending", "sending", "queued", "sent", "delivered", "cancelled"];

export function deliveryColumns(reload) {
  const canRetry = (message) => message.state === "failed" && new Date(message.expiresAt) > new Date();
  const retry = async (message) => {
    await post(path`/deliveries/${message.id}/retry`);
    await reload();
  };
  return {
    To: (message) => [
      message.purpose === "operator" ? "You" : conversationLink(message.scope, message.address),
      hint(when(message.createdAt)),
    ],
    Message: (message) => [h("div.quoted", message.body || "(a map)"), hint(message.purpose, " ", traceLink(message.turnId))],
    State: ({ state, errorCode, note }) => [badge(state), hint(errorCode && `Error ${errorCode}. `, note)],
    "": (message) => canRetry(message) && action("Send again", () => retry(message)),
  };
}

export function deliveries() {
  const filters = { state: "failed" };
  const sent = h("p.success", { role: "status" });
  const columns = deliveryColumns(() => {
    sent.textContent = "Queued as a new message. Choose “all” to follow it.";
    return list.reload();
  });
  const list = listing("/deliveries", filters, columns, "No message is in this state.");
  return [
    heading("Deliveries", "What the SMS provider last said of each message."),
    card(null, h("div.row", filter("State", STATES, filters, "state", list)), sent, list),
  ];
}
