// Runs one task at a time, shows its progress, and puts its report in #output.
import { $, ask, element } from "./common.js";
import { _ } from "./i18n.js";

const bar = $("#progress"), output = $("#output");
let current = null; // a promise of the running task's URL

export const isRunning = () => current !== null;

export function cancel() {
  if (!current) return;
  $("span", bar).textContent = _("Cancelling…");
  current.then((url) => ask(`${url}cancel/`, {}, { keepalive: true })).catch(() => {});
}
$("button", bar).onclick = cancel;

// Each of these gives the report, or null if there is none or a later task has taken over.
export const run = (order, onStart = () => {}) =>
  follow(ask(document.body.dataset.tasks, order).then(({ url }) => (onStart(url), url)));
export const resume = (url) => follow(Promise.resolve(url));

export function showError(message) {
  output.replaceChildren(element("p", { className: "notice bad", role: "alert" }, message));
}

async function follow(started) {
  cancel();
  current = started;
  showProgress({ words: _("Starting") });
  try {
    const url = await started;
    let answer;
    while ((answer = await ask(url)).state === "running" && current === started) {
      showProgress(answer);
      if (answer.pause) await new Promise((wake) => setTimeout(wake, 1000 * answer.pause));
    }
    if (current !== started) return null;
    if (answer.state === "failed") throw new Error(answer.error);
    if (answer.state === "cancelled") {
      output.replaceChildren(element("p", { className: "notice", role: "status" }, _("Cancelled.")));
      return null;
    }
    output.innerHTML = answer.html; // the server has escaped it
    return answer;
  } catch (error) {
    if (current === started) showError(error.message);
    return null;
  } finally {
    if (current === started) {
      current = null;
      bar.hidden = true;
      output.ariaBusy = "false";
    }
  }
}

function showProgress({ words, share }) {
  bar.hidden = false;
  output.ariaBusy = "true";
  $("span", bar).textContent = `${words}…`;
  if (share) $("progress", bar).value = share;
  else $("progress", bar).removeAttribute("value");
}

// For a page that shows one task's report and nothing else. Leaving the page ends the task.
export function runForPage(order) {
  addEventListener("pagehide", cancel);
  return run({ language: $(".task-page").dataset.language, ...order });
}
