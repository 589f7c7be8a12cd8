// Signing in, and choosing the view from the address's fragment.

import { hasToken, signIn, signOut } from "./api.js";
import { fill, h } from "./dom.js";
import { overview } from "./service.js";
import { chat } from "./views/chat.js";
import { closures } from "./views/closures.js";
import { conversation, conversations } from "./views/conversations.js";
import { deliveries } from "./views/deliveries.js";
import { jobs } from "./views/jobs.js";
import { notices } from "./views/notices.js";
import { review } from "./views/review.js";
import { status } from "./views/status.js";
import { trace } from "./views/trace.js";
import { trails } from "./views/trails.js";
import { watches } from "./views/watches.js";

const SECTIONS = { status, review, chat, conversations, deliveries, jobs, watches, trails, closures, notices };
/** Views of one record. Both belong to the conversations section. */
const RECORDS = { conversations: conversation, turns: trace };

const $ = (selector) => document.querySelector(selector);
const title = (name) => name[0].toUpperCase() + name.slice(1);

function show() {
  // A question about the view that is being left must not be answered over another.
  for (const dialog of document.querySelectorAll("dialog")) dialog.close("");
  const [, name, id] = location.hash.split("/");
  const isRecord = id && Object.hasOwn(RECORDS, name);
  const section = isRecord ? "conversations" : Object.hasOwn(SECTIONS, name) ? name : "status";
  const link = (to) => h("a", { href: `#/${to}`, "aria-current": to === section && "page" }, title(to));
  fill($("nav"), Object.keys(SECTIONS).map(link));
  document.title = `${title(section)} · Trailtext`;
  fill($("#view"), isRecord ? RECORDS[name](decodeURIComponent(id)) : SECTIONS[section](id && decodeURIComponent(id)));
  $("#view").focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function enter() {
  $("#gate").hidden = true;
  $("#shell").hidden = false;
  // Views want Flower's address from this. If it fails, each shows its own error.
  await overview().catch(() => null);
  addEventListener("hashchange", show);
  show();
}

$("#sign-out").addEventListener("click", signOut);
$("#gate form").addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    await signIn($("#token").value.trim());
  } catch (error) {
    return fill($("#gate-error"), error.message);
  }
  event.target.reset();
  enter();
});

if (hasToken()) {
  enter();
} else {
  $("#gate").hidden = false;
  $("#token").focus();
}
