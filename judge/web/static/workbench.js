// The workbench: the editor, its buttons and shortcuts, and the results.
import { announce, awaitResult, data, editor, isSaved, leave, listenForKeys, showResult, tell } from "./bench.js";
import { $, $$, ask, rememberValues, SCOPE } from "./common.js";
import { _ } from "./i18n.js";
import * as tasks from "./tasks.js";

const { language, document: file, last } = data;
const RUNNING = `running:${SCOPE}${file.path}`;
let latest = null; // the last task that was started

// In a course, the time of a submission counts, so it never waits for a task that is in the queue.
const handsIn = (kind) => Boolean(SCOPE) && kind === "submit";
const mayInterrupt = (kind) => handsIn(kind) && !(handsIn(latest.kind) && latest.text === editor.text);

async function start(kind) {
  if (!(await isSaved()) || (tasks.isRunning() && !mayInterrupt(kind))) return;
  const own = kind === "run" && $("#case").value === "own";
  const order = { kind, language, values: own ? $("#values").value : "" };
  const job = { text: editor.text, own, kind };
  await finish(job, tasks.run(order, (url) => sessionStorage.setItem(RUNNING, JSON.stringify({ url, ...job }))));
}

async function finish(job, running) {
  const { text, own, kind } = (latest = job);
  $("#progress button").hidden = handsIn(kind);
  const buttons = $$("[data-kind]");
  for (const button of buttons) button.ariaDisabled = String(!handsIn(button.dataset.kind));
  awaitResult();
  const report = await running;
  if (latest !== job) return;
  showResult(report, text);
  for (const button of buttons) button.ariaDisabled = "false";
  if (!leaving) sessionStorage.removeItem(RUNNING);
  const viewer = $("[data-viewer]");
  if (viewer) viewer.search = new URLSearchParams({ language, case: own ? "own" : "example" });
  announce();
  if (kind === "submit") refreshHints();
}

// A right answer or a new tier brings other hints. If this fails, the next page load shows them.
function refreshHints() {
  ask($("#hints").dataset.url).then(({ html }) => ($("#hints").innerHTML = html), () => {});
}

let leaving = false;
addEventListener("beforeunload", () => {
  leaving = true; // the requests that now fail say nothing about the task
  setTimeout(() => (leaving = false), 1000);
});

listenForKeys({
  onEnter: (event) => start(event.altKey ? "test" : event.shiftKey ? "submit" : "run"),
  onCancel: () => handsIn(latest?.kind) || tasks.cancel(),
});

$("#hints").addEventListener("click", async ({ target, currentTarget: hints }) => {
  if (!target.matches("button")) return;
  target.disabled = true;
  try {
    hints.innerHTML = (await ask(hints.dataset.url, {})).html;
    $$(".hint", hints).at(-1)?.focus();
  } catch (error) {
    target.disabled = false;
    tell(error.message);
  }
});

for (const button of $$("[data-kind]")) button.onclick = () => start(button.dataset.kind);
$("#language").onchange = ({ target }) => {
  leave(`?language=${target.value}`);
  target.value = language;
};
$("#case").onchange = () => ($("#own").hidden = $("#case").value !== "own");
$("#case").onchange();
rememberValues($("#values"));

const other = { triton: "pycuda", pycuda: "triton" }[language];
if (other && file.exists && file.text.includes(other) && !file.text.includes(language)) {
  tell(_("Triton and PyCUDA share solution.py, which now holds the other one. Reset gives this starter, and keeps that code under History."));
}
if (last) {
  $("#output").innerHTML = last.html;
  showResult(last.text === editor.text ? last : { marks: [] }, last.text);
}
const running = JSON.parse(sessionStorage.getItem(RUNNING));
if (running) finish(running, tasks.resume(running.url));
