// Has a run traced, and hands the trace to the viewer.
import { $ } from "../common.js";
import { runForPage } from "../tasks.js";
import { Trace } from "./trace.js";
import { Viewer } from "./viewer.js";

// Shows the order that `orderOf` gives. Gives a function that does so again.
export function showTrace(orderOf) {
  let viewer = null;
  async function show() {
    const report = await runForPage(orderOf());
    viewer = report?.scene ? new Viewer(new Trace(report.scene)) : null;
  }
  addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) show();
    if (event.target.matches("textarea") || !$(".viewer")) return;
    if (event.key === "[") viewer?.step(-1);
    if (event.key === "]") viewer?.step(1);
  });
  show();
  return show;
}
