import { $ } from "./common.js";
import { runForPage } from "./tasks.js";

const show = () => runForPage({ kind: "profile" });
$("#again").onclick = show;
show();
