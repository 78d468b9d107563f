// Chooses the case, has it traced, and hands the trace to the viewer.
import { $, rememberValues } from "../common.js";
import { runForPage } from "../tasks.js";
import { Trace } from "./trace.js";
import { Viewer } from "./viewer.js";

const form = $("#choice"), { case: choice, values } = form.elements;
const query = new URLSearchParams(location.search);
let viewer = null;

async function show() {
  const { larger, attempt } = form.dataset, failing = ["attempt", "retry"].includes(choice.value);
  values.hidden = choice.value !== "own";
  query.set("case", choice.value);
  history.replaceState(null, "", `?${query}`);
  const report = await runForPage({
    kind: "trace",
    values: { own: values.value, larger }[choice.value] ?? "",
    attempt: failing ? Number(attempt) : null,
    as_attempted: choice.value === "attempt",
  });
  viewer = report?.scene ? new Viewer(new Trace(report.scene)) : null;
}

rememberValues(values);
choice.value = query.get("case") ?? "example";
choice.value ||= "example";
choice.onchange = show;
form.onsubmit = (event) => {
  event.preventDefault();
  show();
};
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) show();
  if (event.target.matches("textarea") || !$(".viewer")) return;
  if (event.key === "[") viewer?.step(-1);
  if (event.key === "]") viewer?.step(1);
});
show();
