// The workers' jobs.

import { path, post } from "../api.js";
import { h } from "../dom.js";
import { seconds, when } from "../format.js";
import { flowerLink, traceLink } from "../service.js";
import { action, badge, card, filter, heading, hint, listing, search } from "../widgets.js";

const STATES = ["failed", "queued", "running", "waiting", "done"];
const KINDS = ["retrieve", "query", "render", "send", "refresh"];

export function jobColumns(reload) {
  const retry = (job) => post(path`/jobs/${job.id}/retry`).then(reload);
  return {
    Job: (job) => [h("strong", job.kind), hint(job.payload.tool ?? job.payload.feed)],
    State: (job) => [badge(job.state), hint(job.failure?.note)],
    Created: (job) => when(job.createdAt),
    Ran: (job) => seconds(job.finishedAt && (new Date(job.finishedAt) - new Date(job.startedAt)) / 1000),
    "": (job) => h("div.row", traceLink(job.turnId), flowerLink(job.id), job.state === "failed" && action("Retry", () => retry(job))),
  };
}

export function jobs(turnId) {
  const filters = { turnId };
  const list = listing("/jobs", filters, jobColumns(() => list.reload()), "No job fits.");
  const menus = [filter("State", STATES, filters, "state", list), filter("Kind", KINDS, filters, "kind", list), search("Turn ID", filters, "turnId", list)];
  return [heading("Jobs", "Newest first. A trace links to its own turn's jobs."), card(null, h("div.row", menus), list)];
}
