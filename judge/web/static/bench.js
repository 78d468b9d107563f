// What every page with an editor has: saving, conflicts, and the marks of a result.
import { $ } from "./common.js";
import { _ } from "./i18n.js";
import { Editor } from "./editor.js";
import { Saver } from "./saving.js";
import * as tasks from "./tasks.js";
import "./splitters.js";

export const data = JSON.parse($("#data").textContent);
const { language, document: file, starter, urls } = data;
let judged = null; // the code that the shown result is about

export const editor = new Editor($("#editor"), {
  text: file.text,
  language,
  onChange() {
    saver.changed();
    showStale();
  },
  onSave: () => saver.sync(),
});
export const saver = new Saver(editor, file, urls, { show: showSaving, tell });

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text; // or a screen reader would repeat it
}

export function tell(news) {
  setText($("#note span"), news);
  $("#note").hidden = false;
}

function showStale() {
  $("#stale").hidden = judged === null || judged === editor.text;
}

function showSaving() {
  const { conflict, trouble, unsaved } = saver;
  const state = conflict || (trouble && unsaved) ? _("Not saved") : unsaved ? _("Saving…") : saver.exists ? _("✓ Saved") : _("Starter");
  setText($("#saved"), state);
  $("#trouble").hidden = !trouble;
  if (trouble) setText($("#trouble"), unsaved ? _("{trouble} Your edits are kept in this browser until they can be saved.", { trouble }) : trouble);
  $("#conflict").hidden = !conflict;
  if (conflict) showConflict(conflict);
}

// Shows the lines from the first that differs to the last.
function showConflict({ text, exists }) {
  setText($("#conflict-cause"), exists ? _("The file was changed elsewhere while you edited it here.") : _("The file was deleted."));
  setText($("#take-theirs"), exists ? _("Use the file's code") : _("Use the starter"));
  const mine = editor.text.split("\n"), theirs = text.split("\n");
  let first = 1;
  while (mine.length && mine[0] === theirs[0]) mine.shift(), theirs.shift(), first++;
  while (mine.length && mine.at(-1) === theirs.at(-1)) mine.pop(), theirs.pop();
  const numbered = (lines) => lines.map((line, at) => `${String(first + at).padStart(3)}  ${line}`).join("\n") || _("(no lines here)");
  setText($("#mine"), numbered(mine));
  setText($("#theirs"), numbered(theirs));
}

// Says why not, if the file does not hold the editor's text.
export async function isSaved() {
  if (await saver.sync()) return true;
  if (!tasks.isRunning()) tasks.showError(saver.trouble ?? _("Settle the conflict above first, so that it is clear which code to run."));
  return false;
}

export function awaitResult() {
  judged = null;
  $("#stale").hidden = $("#note").hidden = true;
}

// `text` is the code that the report is about.
export function showResult(report, text) {
  judged = report ? text : null;
  showStale();
  editor.mark((report?.marks ?? []).filter((mark) => mark.file === file.path), text ?? "");
  $(".results").scrollTop = 0;
}

export function announce() {
  $("#announce").textContent = $("#output h2")?.textContent ?? "";
}

// The next page reads the file, so it must be saved first.
export async function leave(address) {
  await saver.sync();
  location.assign(address);
}

export function listenForKeys({ onEnter, onCancel }) {
  addEventListener("keydown", (event) => {
    const control = event.ctrlKey || event.metaKey;
    if (event.key === "Enter" && (control || event.altKey)) onEnter(event);
    else if (control && event.key === "s") saver.sync();
    else if (control && event.key === ".") onCancel();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/']"), quote = event.target.closest(".quote");
  if (quote?.dataset.file === file.path) editor.goTo(Number(quote.dataset.line));
  if (link && saver.unsaved && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    leave(link.href);
  }
});

$("#vim").onchange = ({ target }) => (editor.vim = Boolean((localStorage.vim = target.checked ? "on" : "")));
editor.vim = $("#vim").checked = Boolean(localStorage.vim);
$("#reset")?.addEventListener("click", () => saver.reset(starter));
$("#keep-mine").onclick = () => saver.keepMine();
$("#take-theirs").onclick = () => saver.takeTheirs();
$("#note button").onclick = () => ($("#note").hidden = true);
saver.start();
