// The playground: an editor for a whole program, with its arguments and input.
import { announce, awaitResult, editor, isSaved, leave, listenForKeys, showResult } from "./bench.js";
import { $, $$ } from "./common.js";
import { orderFor, remember, settings } from "./program.js";
import * as tasks from "./tasks.js";

async function start(kind) {
  if (!(await isSaved()) || tasks.isRunning()) return;
  const text = editor.text, buttons = $$("[data-kind]");
  for (const button of buttons) button.ariaDisabled = "true";
  awaitResult();
  showResult(await tasks.run(orderFor(kind)), text);
  for (const button of buttons) button.ariaDisabled = "false";
  announce();
}

for (const [name, value] of Object.entries(settings())) {
  Object.assign($(`#${name}`), { value, oninput: ({ target }) => remember(name, target.value) });
}
for (const button of $$("[data-kind]")) button.onclick = () => start(button.dataset.kind);
listenForKeys({ onEnter: (event) => start(event.altKey ? "profile" : "run"), onCancel: tasks.cancel });
$("#file").onchange = ({ target }) => {
  leave(`?${new URLSearchParams({ file: target.value })}`);
  target.value = document.body.dataset.file;
};
addEventListener("pagehide", tasks.cancel); // a program may never end by itself
