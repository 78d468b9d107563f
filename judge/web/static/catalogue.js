// Search and filters. They are kept in the address, so that Back returns to them.
import { $, $$ } from "./common.js";

const form = $("#filters");
const plain = (text) => text.normalize("NFKC").toLowerCase().replace(/[_-]/g, " ");

function filter() {
  const wanted = Object.fromEntries(new FormData(form));
  const words = plain(wanted.q).split(/\s+/);
  for (const row of $$(".track li")) {
    const fits = (name) => !wanted[name] || row.dataset[name] === wanted[name];
    row.hidden = !(fits("status") && fits("difficulty") && words.every((word) => plain(row.dataset.words).includes(word)));
  }
  for (const track of $$(".track")) track.hidden = !$("li:not([hidden])", track);
  $("#nothing").hidden = Boolean($(".track:not([hidden])"));
  const query = String(new URLSearchParams(Object.entries(wanted).filter(([, value]) => value)));
  history.replaceState(null, "", `${location.pathname}${query && "?"}${query}${location.hash}`);
}

for (const [name, value] of new URLSearchParams(location.search)) {
  if (form.elements.namedItem(name)) form.elements.namedItem(name).value = value;
}
filter();
form.oninput = filter;
form.onreset = () => setTimeout(filter);
form.onsubmit = (event) => {
  event.preventDefault();
  $(".track li:not([hidden]) a")?.focus();
};
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select")) return;
  event.preventDefault();
  form.elements.q.focus();
});
