// The workbench: the editor, its buttons and shortcuts, and the results.
import { $, $$, ask, rememberValues, SCOPE } from "./common.js";
import { Editor } from "./editor.js";
import { Saver } from "./saving.js";
import * as tasks from "./tasks.js";
import "./splitters.js";

const { language, document: file, starter, last, urls } = JSON.parse($("#data").textContent);
const RUNNING = `running:${SCOPE}${file.path}`;
let latest = null; // the last task that was started
let judged = null; // the code that the shown result is about

const editor = new Editor($("#editor"), {
  text: file.text,
  language,
  onChange() {
    saver.changed();
    showStale();
  },
  onSave: () => saver.sync(),
});
const saver = new Saver(editor, file, urls, { show: showSaving, tell });

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text; // or a screen reader would repeat it
}

function tell(news) {
  setText($("#note span"), news);
  $("#note").hidden = false;
}

function showStale() {
  $("#stale").hidden = judged === null || judged === editor.text;
}

function showSaving() {
  const { conflict, trouble, unsaved } = saver;
  const state = conflict || (trouble && unsaved) ? "Not saved" : unsaved ? "Saving…" : saver.exists ? "✓ Saved" : "Starter";
  setText($("#saved"), state);
  $("#trouble").hidden = !trouble;
  if (trouble) setText($("#trouble"), `${trouble}${unsaved ? " Your edits are kept in this browser until they can be saved." : ""}`);
  $("#conflict").hidden = !conflict;
  if (conflict) showConflict(conflict);
}

// Shows the lines from the first that differs to the last.
function showConflict({ text, exists }) {
  setText($("#conflict-cause"), exists ? "The file was changed elsewhere while you edited it here." : "The file was deleted.");
  setText($("#take-theirs"), exists ? "Use the file's code" : "Use the starter");
  const mine = editor.text.split("\n"), theirs = text.split("\n");
  let first = 1;
  while (mine.length && mine[0] === theirs[0]) mine.shift(), theirs.shift(), first++;
  while (mine.length && mine.at(-1) === theirs.at(-1)) mine.pop(), theirs.pop();
  const numbered = (lines) => lines.map((line, at) => `${String(first + at).padStart(3)}  ${line}`).join("\n") || "(no lines here)";
  setText($("#mine"), numbered(mine));
  setText($("#theirs"), numbered(theirs));
}

// In a course, the time of a submission counts, so it never waits for a task that is in the queue.
const handsIn = (kind) => Boolean(SCOPE) && kind === "submit";
const mayInterrupt = (kind) => handsIn(kind) && !(handsIn(latest.kind) && latest.text === editor.text);

async function start(kind) {
  const saved = await saver.sync();
  if (tasks.isRunning() && !mayInterrupt(kind)) return;
  if (!saved) return tasks.showError(saver.trouble ?? "Settle the conflict above first, so that it is clear which code to run.");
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
  judged = null;
  $("#stale").hidden = $("#note").hidden = true;
  const report = await running;
  if (latest !== job) return;
  judged = report ? text : null;
  showStale();
  for (const button of buttons) button.ariaDisabled = "false";
  if (!leaving) sessionStorage.removeItem(RUNNING);
  showMarks(report?.marks ?? [], text);
  const viewer = $("[data-viewer]");
  if (viewer) viewer.search = new URLSearchParams({ language, case: own ? "own" : "example" });
  $(".results").scrollTop = 0;
  $("#announce").textContent = $("#output h2")?.textContent ?? "";
}

function showMarks(marks, text) {
  editor.mark(marks.filter((mark) => mark.file === file.path), text);
}

// The next page reads the file, so it must be saved first.
async function leave(address) {
  await saver.sync();
  location.assign(address);
}

let leaving = false;
addEventListener("beforeunload", () => {
  leaving = true; // the requests that now fail say nothing about the task
  setTimeout(() => (leaving = false), 1000);
});

addEventListener("keydown", (event) => {
  const control = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && (control || event.altKey)) start(event.altKey ? "test" : event.shiftKey ? "submit" : "run");
  else if (control && event.key === "s") saver.sync();
  else if (control && event.key === ".") handsIn(latest?.kind) || tasks.cancel();
  else return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/']"), quote = event.target.closest(".quote");
  if (quote?.dataset.file === file.path) editor.goTo(Number(quote.dataset.line));
  if (link && saver.unsaved && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    leave(link.href);
  }
});

$("#hints")?.addEventListener("click", async ({ target, currentTarget: hints }) => {
  if (!target.matches("button")) return;
  target.disabled = true;
  try {
    hints.innerHTML = (await ask(hints.dataset.url, {})).html;
    $$(".hint", hints).at(-1).focus();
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
$("#vim").onchange = ({ target }) => (editor.vim = Boolean((localStorage.vim = target.checked ? "on" : "")));
editor.vim = $("#vim").checked = Boolean(localStorage.vim);
$("#reset")?.addEventListener("click", () => saver.reset(starter));
$("#keep-mine").onclick = () => saver.keepMine();
$("#take-theirs").onclick = () => saver.takeTheirs();
$("#note button").onclick = () => ($("#note").hidden = true);
rememberValues($("#values"));

saver.start();
const other = { triton: "pycuda", pycuda: "triton" }[language];
if (other && file.exists && file.text.includes(other) && !file.text.includes(language)) {
  tell("Triton and PyCUDA share solution.py, which now holds the other one. Reset gives this starter, and keeps that code under History.");
}
if (last) {
  $("#output").innerHTML = last.html;
  judged = last.text;
  showStale();
  if (last.text === editor.text) showMarks(last.marks, last.text);
}
const running = JSON.parse(sessionStorage.getItem(RUNNING));
if (running) finish(running, tasks.resume(running.url));
