// One message to everyone with an interest in an area: a preview, then one send.

import { path, post } from "../api.js";
import { fill, h } from "../dom.js";
import { people, when } from "../format.js";
import { entry, formWithResult } from "../forms.js";
import { action, badge, callout, card, excerpt, heading, hint, listing } from "../widgets.js";

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

const COLUMNS = {
  Place: (notice) => [h("strong", notice.place.name), hint(`Within ${notice.radiusMiles} miles`)],
  Message: (notice) => excerpt(notice.bodies.en.phone),
  To: (notice) => people(notice.count),
  Sent: (notice) => (notice.sentAt ? when(notice.sentAt) : badge("preview only")),
};

export function notices() {
  const list = listing("/notices", {}, COLUMNS, "There is no notice yet.");

  async function preview({ "spanish.text": text, "spanish.shortText": shortText, ...given }) {
    const spanish = text || shortText ? { text: text ?? shortText, shortText } : undefined;
    const notice = await post("/notices", { ...given, spanish });
    const audience = people(notice.count);
    const earlier = notice.alreadySent.map((other) => sentBefore(other, notice));
    const isRepeat = notice.alreadySent.some((other) => hasSameWords(other, notice));
    const confirm = [`Text ${audience} around ${notice.place.name} now? It cannot be called back.`, ...(isRepeat ? ["These words have already been sent."] : [])];
    const button = action(`${isRepeat ? "Send again" : "Send"} to ${audience}`, () => send(notice), { confirm, tone: "primary" });
    const reach = `${audience} would get this, for ${notice.radiusMiles} miles around ${notice.place.name}.`;
    return card("Preview", earlier, h("p", reach, !earlier.length && " Nothing has been sent."), versions(notice), notice.count > 0 && button);
  }

  async function send(notice) {
    try {
      await post(path`/notices/${notice.id}/send`);
      draft.reset();
      fill(result, callout("good", `On its way to ${people(notice.count)}.`));
    } catch (error) {
      const isRefusal = error.status && error.status < 500;
      const doubt = "The notice may have gone: the service did not confirm it. Preview it again to find out.";
      fill(result, callout("warn", isRefusal ? error.message : doubt));
    }
    await list.reload();
  }

  const words = (name, required) => h("textarea", { name, rows: 2, required });
  const [draft, result] = formWithResult(
    "Preview",
    preview,
    entry("Place", h("input", { name: "location", required: true }), "Such as “PCT miles 2400 to 2450” or “Etna, CA”."),
    entry("Miles around it", h("input", { name: "radiusMiles", type: "number", value: 20, min: 0, max: 500, step: "any" })),
    entry("Asked within the last (hours)", h("input", { name: "hours", type: "number", value: 48, min: 0, step: "any" })),
    h("div.wide", entry("Message", words("text", true))),
    h(
      "details.wide",
      h("summary", "Shorter and Spanish versions"),
      h(
        "div.stack",
        entry("For satellite messengers", words("shortText"), "A shorter version, needed if the message is over 160 characters."),
        entry("In Spanish", words("spanish.text")),
        entry("In Spanish, for satellite messengers", words("spanish.shortText")),
      ),
    ),
  );
  return [
    heading("Notices", "Text everyone who is watching an area, or has lately asked about it."),
    card("Write a notice", draft),
    result,
    card("Earlier notices", list),
  ];
}

const hasSameWords = (one, other) => one.bodies.en.phone.toLowerCase() === other.bodies.en.phone.toLowerCase();

function sentBefore(other, notice) {
  const what = hasSameWords(other, notice) ? "This notice already went" : `“${other.bodies.en.phone}” went`;
  return callout("warn", h("p", `${what} to ${people(other.count)} around ${other.place.name}, on `, when(other.sentAt), "."));
}

/** Each distinct wording once, with who gets it. */
function versions(notice) {
  const readers = new Map();
  for (const [language, bodies] of Object.entries(notice.bodies)) {
    for (const [device, body] of Object.entries(bodies)) {
      readers.set(body, [...(readers.get(body) ?? []), `${LANGUAGES.of(language)} by ${device}`]);
    }
  }
  return [...readers].map(([body, who]) => h("div", hint(readers.size > 1 ? who.join(", ") : "Everyone"), h("p.bubble.ours", body)));
}
