// Outbound messages, and what became of them.

import { path, post } from "../api.js";
import { h } from "../dom.js";
import { when } from "../format.js";
import { conversationLink, traceLink } from "../service.js";
import { action, badge, card, filter, heading, hint, listing } from "../widgets.js";

const STATES = ["failed", "pending", "sending", "queued", "sent", "delivered", "cancelled"];
const CODES = {
  11200: "Twilio could not fetch the map. Check the public URL.",
  20003: "Twilio refused the credentials.",
  21211: "Not a valid number.",
  21408: "That country is not enabled at Twilio.",
  21610: "They have opted out.",
  21614: "Not a mobile number.",
  21621: "Your number cannot send pictures.",
  30003: "Phone off or out of range, which is normal on a trail.",
  30005: "Unknown number.",
  30006: "A landline.",
  30007: "The carrier filtered it as spam.",
  30008: "The carrier gave no reason.",
  30011: "Their number takes no pictures.",
  30019: "Too large for the carrier.",
  30032: "Your toll-free number is not verified.",
  30034: "Your number is not registered for 10DLC.",
};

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
    State: ({ state, errorCode, note }) => [badge(state), hint(errorCode && `Error ${errorCode}. `, CODES[errorCode] ?? note)],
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
    heading("Deliveries", "What Twilio last said of each message."),
    card(null, h("div.row", filter("State", STATES, filters, "state", list)), sent, list),
  ];
}
