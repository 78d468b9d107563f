// The viewer, for the playground's program.
import { $ } from "../common.js";
import { orderFor } from "../program.js";
import { showTrace } from "./showing.js";

$("#again").onclick = showTrace(() => orderFor("trace"));
