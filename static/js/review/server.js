// Calls to the server. A failure is thrown as a Failure whose `kind` says what the editor can do about it.
import { $ } from "../dom.js";

const TIMEOUT_MS = 20_000;
const UNAUTHORIZED = 401;
const FORBIDDEN = 403;
const CONFLICT = 409;

export class Failure extends Error {
  /**
   * @param {"offline" | "expired" | "failed" | "stale" | "refused"} kind
   * @param {object} body The server's answer, which only a stale or refused call has.
   */
  constructor(kind, body = {}) {
    super(body.error ?? kind);
    this.kind = kind;
    this.body = body;
  }
}

function failureOf(status, body) {
  if (status === UNAUTHORIZED || status === FORBIDDEN) return new Failure("expired");
  if (!body?.error) return new Failure("failed");
  return new Failure(status === CONFLICT ? "stale" : "refused", body);
}

async function send(address, options = {}) {
  const headers = { Accept: "application/json", "X-CSRFToken": $("[name=csrfmiddlewaretoken]").value };
  let response;
  let body = null;
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    response = await fetch(`/review/calls/${address}`, { headers, signal, ...options });
    if (response.headers.get("Content-Type") === "application/json") body = await response.json();
  } catch {
    throw new Failure("offline");
  }
  if (!response.ok || !body) throw failureOf(response.status, body);
  return body;
}

export function post(endpoint, data, options) {
  return send(`${endpoint}/`, { method: "POST", body: JSON.stringify(data), ...options });
}

export function get(endpoint, parameters) {
  return send(`${endpoint}/?${new URLSearchParams(parameters)}`);
}
