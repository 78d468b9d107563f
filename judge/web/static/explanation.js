import { $ } from "./common.js";
import { cancel, run } from "./tasks.js";

addEventListener("pagehide", cancel);
$("#compare").onclick = () => run({ kind: "compare", language: $("#comparison").dataset.language, step: $("#step").value });
