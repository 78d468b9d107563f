// Talking to the server, and making elements. Text is always set as text.
import { _ } from "./i18n.js";

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

// Several people may use one course in one browser, so this is part of the keys of what it stores.
export const SCOPE = document.body.dataset.scope;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

export class ServerError extends Error {
  // The status is 0 if there was no answer.
  constructor(message, status, body = {}) {
    super(message);
    Object.assign(this, { status, body });
  }
}

// A GET, or with a body a POST.
export async function ask(url, body, options = {}) {
  const headers = { Accept: "application/json", "X-CSRFToken": $("meta[name=csrf]").content };
  const post = body && { method: "POST", body: JSON.stringify(body) };
  let response;
  try {
    response = await fetch(url, { headers, signal: AbortSignal.timeout(30_000), ...post, ...options });
  } catch {
    throw new ServerError(SCOPE ? _("The server does not answer. Try again in a minute.") : _("The server does not answer. Start judge serve again."), 0);
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const fallback = response.status === 413 ? _("The code is larger than the limit of 1 MiB.") : _("The server's answer cannot be read.");
  throw new ServerError(answer?.error ?? fallback, response.status, answer ?? {});
}

// Scrolls only the nearest box that scrolls, and not the page.
export function reveal(target, box) {
  if (!target) return;
  const inner = target.getBoundingClientRect(), outer = box.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 3;
}

// The values that the learner typed, which the workbench and the viewer share.
export function rememberValues(field) {
  const key = `values:${SCOPE}${document.body.dataset.tasks}`;
  field.value = localStorage.getItem(key) || field.value;
  field.addEventListener("input", () => localStorage.setItem(key, field.value));
}
