// One message to everyone with an interest in an area: a preview, then one send.

import { path, post } from "../api.js";
import { fill, h } from "../dom.js";
import { count, when } from "../format.js";
import { action, badge, card, field, form, heading, hint, listing } from "../widgets.js";

const LANGUAGES = { en: "English", es: "Spanish" };
const people = (notice) => count(notice.count, "person", "people");

const COLUMNS = {
  Place: (notice) => [h("strong", notice.place.name), hint(`Within ${notice.radiusMiles} miles`)],
  Message: (notice) => h("div.quoted", notice.bodies.en.phone),
  To: people,
  Sent: (notice) => (notice.sentAt ? when(notice.sentAt) : badge("preview only")),
};

export function notices() {
  const list = listing("/notices", {}, COLUMNS, "There is no notice yet.");
  const preview = h("div.stack", { "aria-live": "polite" });
  let edits = 0;

  async function show({ spanishText, spanishShortText, ...given }) {
    const previewed = edits;
    const spanish = spanishText || spanishShortText ? { text: spanishText ?? spanishShortText, shortText: spanishShortText } : undefined;
    const notice = await post("/notices", { ...given, spanish });
    if (previewed !== edits) return;
    const confirm = `Text ${people(notice)} now? It cannot be called back.`;
    const button = action(`Send to ${people(notice)}`, () => send(notice), { confirm, tone: "primary" });
    const reach = `${people(notice)} would get this, for ${notice.radiusMiles} miles around ${notice.place.name}. Nothing has been sent.`;
    fill(preview, card("Preview", h("p", reach), versions(notice), notice.count > 0 && button));
    preview.scrollIntoView({ block: "nearest" });
  }

  async function send(notice) {
    await post(path`/notices/${notice.id}/send`);
    draft.reset();
    fill(preview, h("div.callout.good", `On its way to ${people(notice)}.`));
    await list.reload();
  }

  const words = (name, required) => h("textarea", { name, rows: 2, required });
  const draft = form(
    "Preview",
    show,
    field("Place", h("input", { name: "location", required: true, placeholder: "PCT miles 2400 to 2450" })),
    field("Miles around it", h("input", { name: "radiusMiles", type: "number", value: 20, min: 0, max: 500 })),
    field("Asked within the last (hours)", h("input", { name: "hours", type: "number", value: 48, min: 0 })),
    h("label.wide", "Message", words("text", true)),
    h(
      "details.wide",
      h("summary", "Shorter and Spanish versions"),
      h(
        "div.stack",
        field("For satellite messengers, if the message is over 160 characters", words("shortText")),
        field("In Spanish", words("spanishText")),
        field("In Spanish, for satellite messengers", words("spanishShortText")),
      ),
    ),
  );
  // A preview that no longer matches the form must not be sendable.
  draft.addEventListener("input", () => {
    edits += 1;
    fill(preview);
  });
  return [
    heading("Notices", "Text everyone who is watching an area, or has lately asked about it."),
    card("Write a notice", draft),
    preview,
    card("Earlier notices", list),
  ];
}

/** Each distinct wording once, with who gets it. */
function versions(notice) {
  const readers = new Map();
  for (const [language, bodies] of Object.entries(notice.bodies)) {
    for (const [device, body] of Object.entries(bodies)) {
      readers.set(body, [...(readers.get(body) ?? []), `${LANGUAGES[language]} by ${device}`]);
    }
  }
  return [...readers].map(([body, who]) => h("div", hint(readers.size > 1 ? who.join(", ") : "Everyone"), h("p.bubble.ours", body)));
}
