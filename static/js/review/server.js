// Calls to the server. A failure is thrown as a Failure whose `kind` says what the editor can do about it.
import { $ } from "../dom.js";

const PATIENCE = 20_000;

export class Failure extends Error {
  constructor(kind, body = {}) {
    super(body.error ?? kind);
    Object.assign(this, { kind, body });
  }
}

async function send(address, options = {}) {
  const headers = { Accept: "application/json", "X-CSRFToken": $("[name=csrfmiddlewaretoken]").value };
  let response, body;
  try {
    response = await fetch(`/review/calls/${address}`, { headers, signal: AbortSignal.timeout(PATIENCE), ...options });
    body = response.headers.get("Content-Type") === "application/json" ? await response.json() : null;
  } catch {
    throw new Failure("offline");
  }
  if (response.ok && body) return body;
  if ([401, 403].includes(response.status)) throw new Failure("expired");
  if (!body?.error) throw new Failure("failed");
  throw new Failure(response.status === 409 ? "stale" : "refused", body);
}

export const post = (name, data, options) =>
  send(`${name}/`, { method: "POST", body: JSON.stringify(data), ...options });
export const get = (name, parameters) => send(`${name}/?${new URLSearchParams(parameters)}`);
