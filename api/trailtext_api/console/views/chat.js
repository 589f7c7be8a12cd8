// Texting the service, with each answer's map and tool calls beside it.

import { get, path, post } from "../api.js";
import { fill, h } from "../dom.js";
import { count } from "../format.js";
import { mapPicture, traceLink } from "../service.js";
import { card, empty, field, heading, hint } from "../widgets.js";
import { toolCalls } from "./calls.js";

const EXAMPLES = ["Show me wildfires near the PCT", "nobo 2400 anything ahead", "HELP"];
const RESTORED = 12;

/** Only IDs are kept between visits. The words are read again, so that an erased text is gone. */
const turnIds = new Set();

export function chat() {
  const text = h("input", { "aria-label": "Your text", placeholder: "Text the service", maxlength: 1600, autocomplete: "off", required: true });
  const sender = h("input", { type: "tel", value: "+12025550199", autocomplete: "off" });
  const operator = h("input", { type: "checkbox", role: "switch" });
  const button = h("button.primary", "Send");
  const example = (words) => h("button.quiet", { type: "button", onclick: () => send(words) }, words);
  const opening = h("div.opening", hint("Try one of these, or write your own."), EXAMPLES.map(example));
  const thread = h("div.thread", { role: "log", "aria-label": "Messages", tabindex: 0 }, opening);
  const beside = h("div.stack", card(null, empty("An answer's map and tool calls show here.")));

  const mapOf = (answer) => answer.replies.find((reply) => reply.mapUrl)?.mapUrl;

  function inspect(answer) {
    fill(beside, h("div.evidence", mapOf(answer) && mapPicture(mapOf(answer)), card("Tool calls", toolCalls(answer.calls))));
  }

  function showLatest() {
    thread.scrollTop = thread.scrollHeight;
    button.scrollIntoView({ block: "nearest" });
  }

  /** On a narrow screen nothing fits beside the thread, so the map is also in it. */
  function answered(answer) {
    const bodies = answer.replies.map((reply) => reply.body).filter(Boolean);
    const picture = mapOf(answer) && mapPicture(mapOf(answer));
    picture?.querySelector("img").addEventListener("load", showLatest);
    const onclick = () => {
      inspect(answer);
      beside.scrollIntoView({ block: "nearest" });
    };
    inspect(answer);
    return [
      bodies.length ? bodies.map((body) => h("p.bubble.ours", body)) : h("p.bubble.note", "No reply. The trace says why."),
      picture,
      hint(
        bodies.map((body) => `${body.length} characters · `),
        h("button.plain", { onclick }, count(answer.calls.length, "tool call")),
        " · ",
        traceLink(answer.turnId),
      ),
    ];
  }

  async function send(words) {
    const reply = h("div.reply", h("p.bubble.note.loading", "Answering…"));
    opening.remove();
    thread.append(h("p.bubble.theirs", words), reply);
    showLatest();
    text.value = "";
    button.disabled = true;
    try {
      const answer = await post("/messages", { from: sender.value, text: words, operator: operator.checked });
      turnIds.add(answer.turnId);
      fill(reply, answered(answer));
    } catch (error) {
      fill(reply, h("p.bubble.error", { role: "alert" }, error.message));
      text.value ||= words;
    }
    button.disabled = false;
    showLatest();
  }

  async function restore() {
    const kept = (await Promise.all([...turnIds].slice(-RESTORED).map(earlierExchange))).filter(Boolean);
    if (!kept.length) return;
    opening.remove();
    thread.prepend(...kept.flatMap(({ turn, answer }) => [h("p.bubble.theirs", turn.text), h("div.reply", answered(answer))]));
    sender.value = kept.at(-1).turn.address;
    operator.checked = kept.at(-1).turn.operator;
    showLatest();
  }

  restore();

  const onsubmit = (event) => {
    event.preventDefault();
    send(text.value);
  };
  const phone = card(
    null,
    h("div.row.sender", field("From", sender), h("label.switch", operator, "Operator tools")),
    thread,
    h("form.composer", { onsubmit }, text, button),
  );
  const lead = "Replies show here and no SMS is sent. A real sender's number would join their conversation, so keep to a made-up one.";
  return [heading("Chat", lead), h("div.chat", phone, beside)];
}

/** A turn, and its answer as `/messages` gave it. Null if it is gone or cannot be read. */
async function earlierExchange(turnId) {
  const read = (id) => get(path`/turns/${id}`).catch(() => null);
  const turn = await read(turnId);
  if (!turn) return null;
  const turns = [turn, turn.questionTurnId && (await read(turn.questionTurnId))].filter(Boolean);
  const replies = turns.map(({ reply, mapUrl }) => ({ body: reply?.body, mapUrl }));
  return { turn, answer: { turnId, replies, calls: turns.at(-1).calls } };
}
