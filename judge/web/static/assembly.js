// Links each source line with the instructions that were made from it.
import { $, $$, reveal } from "./common.js";
import { runForPage } from "./tasks.js";

const show = () => runForPage({ kind: new URLSearchParams(location.search).has("ptx") ? "ptx" : "sass" });
const placeOf = (line) => line && `${line.closest("[data-file]").dataset.file}:${line.dataset.line}`;

function mark(event, name) {
  const place = placeOf(event.target.closest(".listing [data-line]"));
  for (const line of $$(".listing [data-line]")) line.classList.toggle(name, placeOf(line) === place);
}

$("#output").addEventListener("mouseover", (event) => mark(event, "near"));
$("#output").addEventListener("click", (event) => {
  mark(event, "picked");
  for (const side of $$(".listing section")) if (!side.contains(event.target)) reveal($(".picked", side), side);
});
$("#again").onclick = show;
show();
