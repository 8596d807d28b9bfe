// Calls the API. The token stays in this tab and is never a cookie, so no other site can use it.

const TOKEN = "windrow.token";

/** A little longer than the service itself waits for a table's storage by default. */
const PATIENCE_SECONDS = 35;

/** A browser opens six connections to a host. Slow reads must leave some for polls and clicks. */
const MOST_READS = 3;

export const useToken = (token) => sessionStorage.setItem(TOKEN, token);
export const forgetToken = () => sessionStorage.removeItem(TOKEN);
export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

let waiting = new AbortController();

/** Ends every open request with this failure. */
export function abandonRequests(failure) {
  waiting.abort(failure);
  waiting = new AbortController();
}

/** A failure has the answer's `status`, or `isSilence` if none came. */
export async function call(method, path, { body, signal = waiting.signal, seconds = PATIENCE_SECONDS } = {}) {
  const token = sessionStorage.getItem(TOKEN);
  let response, text;
  try {
    response = await fetch(`api/v1/${path}`, {
      method,
      headers: {
        ...(token && { Authorization: `Bearer ${encodeToken(token)}` }),
        ...(body && { "Content-Type": "application/json" }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.any([signal, waiting.signal, AbortSignal.timeout(seconds * 1000)]),
    });
    text = await response.text();
  } catch (failure) {
    throw failure.isSilence ? failure : silence(failure.name === "TimeoutError"
      ? `The service at ${location.host} did not answer within ${seconds} s. Its process may be suspended or overloaded: look at it, and at its log.`
      : `The service at ${location.host} cannot be reached. Check that windrow run or timeline-service is running there, and the network.`);
  }
  const answer = response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (!response.ok || !answer) {
    const message = answer?.error ?? `The address answered with status ${response.status}, but not as Windrow does. Check the proxy in front of it.`;
    throw Object.assign(new Error(message), { status: response.status });
  }
  return answer;
}

const silence = (message) => Object.assign(new Error(message), { isSilence: true });

/** A header takes ASCII only. Anything else is a wrong token, and should be answered as one. */
const encodeToken = (token) => token.replace(/[^!-~]/g, "?");

const queue = [];
let reads = 0;

/** Reads a part of a table, in its turn. */
export async function read(table, part, query = {}) {
  if (reads++ >= MOST_READS) await new Promise((resolve) => queue.push(resolve));
  try {
    return await call("GET", `tables/${table.id}/${part}?${new URLSearchParams(query)}`);
  } finally {
    reads--;
    queue.shift()?.();
  }
}
