// Calls to the admin API. The token lives in this tab's session storage and travels in a header.

const KEY = "trailtext-admin-token";
const READ_MS = 15_000;
const SLOW_MS = 11 * 60_000;

export const hasToken = () => sessionStorage.getItem(KEY) !== null;

/** Keep a token once the service has taken it. */
export async function signIn(token) {
  if (!/^[ -~]+$/.test(token)) throw new Error("That is not the admin token.");
  await request("GET", "/feeds?limit=1", undefined, { token });
  sessionStorage.setItem(KEY, token);
}

/** Reloading also drops every text and number that the page holds. */
export function signOut() {
  sessionStorage.removeItem(KEY);
  location.reload();
}

/** A template tag that escapes each value as one part of a path. */
export const path = (strings, ...values) => String.raw(strings, ...values.map(encodeURIComponent));

export async function get(route, filters = {}) {
  return (await request("GET", withQuery(route, filters))).json();
}

export const post = async (route, body, filters = {}) => (await request("POST", withQuery(route, filters), body)).json();

export const put = async (route, body) => (await request("PUT", route, body)).json();

export const remove = (route) => request("DELETE", route);

/** A link cannot carry the token, so the file is fetched and then saved under the name that it came with. */
export async function download(route) {
  const response = await request("GET", route, undefined, { waitMs: SLOW_MS });
  const [, filename] = response.headers.get("Content-Disposition").match(/filename="(.*)"/);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: decodeURIComponent(filename) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function withQuery(route, filters) {
  const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value));
  return query.size ? `${route}?${query}` : route;
}

/** `fields` says what is wrong with each field. `status` is null if the service did not answer. */
export const failure = (message, { status = null, fields = {} } = {}) => Object.assign(new Error(message), { status, fields });

async function request(method, route, given, { token = sessionStorage.getItem(KEY), waitMs } = {}) {
  const headers = { Authorization: `Bearer ${token}` };
  const isJson = given && !(given instanceof FormData);
  if (isJson) headers["Content-Type"] = "application/json";
  const signal = AbortSignal.timeout(waitMs ?? (method === "GET" ? READ_MS : SLOW_MS));
  const options = { method, headers, body: isJson ? JSON.stringify(given) : given, cache: "no-store", signal };
  const response = await fetch(`/admin${route}`, options).catch(() => null);
  if (response?.ok) return response;
  if (response?.status === 401) {
    if (hasToken()) signOut();
    throw failure("That is not the admin token.", { status: 401 });
  }
  const refusal = (await response?.json().catch(() => null))?.error;
  if (refusal) throw failure(refusal.message, { status: response.status, fields: refusal.fields });
  // Anything else is a proxy's answer, which says nothing of what the service did.
  const cause = response ? `The service did not answer (HTTP ${response.status}).` : "The service did not answer.";
  const doubt = method === "GET" ? "" : " It may still have done what you asked.";
  throw failure(`${cause}${doubt} Check that it is running and that you are online.`);
}
