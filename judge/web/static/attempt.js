// Marks the lines that the findings quote.
import { $$ } from "./common.js";

for (const quote of $$(".quote")) {
  const listing = $$(".source").find(({ dataset }) => dataset.file === quote.dataset.file.split("/").pop());
  const line = listing?.children[quote.dataset.line - 1];
  line?.classList.add("picked");
  quote.onclick = () => line?.scrollIntoView({ block: "center" });
}
