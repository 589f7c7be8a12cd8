// Texting the service, with each answer's map and tool calls beside it.

import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { count } from "../format.js";
import { mapPicture, traceLink } from "../service.js";
import { card, empty, field, heading, hint } from "../widgets.js";
import { toolCalls } from "./calls.js";

const EXAMPLES = ["Show me wildfires near the PCT", "nobo 2400 anything ahead", "HELP"];

let view;

/** Built once, so that the thread is still there after a look at a trace. */
export function chat() {
  view ??= build();
  return view;
}

function build() {
  const text = h("input", { "aria-label": "Your text", placeholder: "Text the service", maxlength: 1600, autocomplete: "off", required: true });
  const sender = h("input", { type: "tel", value: "+12025550199", autocomplete: "off" });
  const operator = h("input", { type: "checkbox", role: "switch" });
  const button = h("button.primary", "Send");
  const example = (words) => h("button.quiet", { type: "button", onclick: () => send(words) }, words);
  const opening = h("div.opening", hint("Try one of these, or write your own."), EXAMPLES.map(example));
  const thread = h("div.thread", { role: "log", "aria-label": "Messages", tabindex: 0 }, opening);
  const beside = h("div.stack", card(null, empty("An answer's map and tool calls show here.")));

  function inspect(answer) {
    const mapUrl = answer.replies.find((reply) => reply.mapUrl)?.mapUrl;
    fill(beside, h("div.evidence", mapUrl && mapPicture(mapUrl), card("Tool calls", toolCalls(answer.calls))));
  }

  function answered(answer) {
    const body = answer.replies[0]?.body;
    const onclick = () => {
      inspect(answer);
      beside.scrollIntoView({ block: "nearest" });
    };
    return [
      body ? h("p.bubble.ours", body) : h("p.bubble.note", "No reply. The trace says why."),
      hint(body && `${body.length} characters · `, h("button.plain", { onclick }, count(answer.calls.length, "tool call")), " · ", traceLink(answer.turnId)),
    ];
  }

  async function send(words) {
    const reply = h("div", h("p.bubble.note.loading", "Answering…"));
    opening.remove();
    thread.append(h("p.bubble.theirs", words), reply);
    thread.scrollTop = thread.scrollHeight;
    text.value = "";
    button.disabled = true;
    try {
      const answer = await post("/messages", { from: sender.value, text: words, operator: operator.checked });
      fill(reply, answered(answer));
      inspect(answer);
    } catch (error) {
      fill(reply, h("p.bubble.error", { role: "alert" }, error.message));
      text.value ||= words;
    }
    button.disabled = false;
    thread.scrollTop = thread.scrollHeight;
  }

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
