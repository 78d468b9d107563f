// The grid of blocks, and the threads of one block with a row for each warp.
import { element } from "../common.js";
import { _ } from "../i18n.js";
import { cellButton, numberLabel } from "./grid.js";
import { WARP, coordinates, volume } from "./trace.js";

const shapeWords = (shape) => shape.slice(0, shape[2] > 1 ? 3 : shape[1] > 1 ? 2 : 1).join(" × ");
const heading = (title, facts) => element("h3", {}, title, element("span", { className: "dim" }, facts));

export function drawThreads(viewer, { marks, busy, culprits }) {
  const { trace, state } = viewer, { grid, block } = trace.launches[state.launch], { pick } = state;
  const redraw = () => viewer.draw();
  const flat = grid[1] * grid[2] === 1;
  const blocks = viewer.pane("blocks").shape({ count: volume(grid), columns: flat ? WARP : grid[0], height: 4, width: WARP });
  const threads = viewer.pane("threads").shape({ count: volume(block), columns: WARP, height: 8, width: WARP });
  const blamed = culprits.filter((culprit) => culprit.block === state.block).map(({ thread }) => thread);
  if (viewer.following) {
    blocks.follow([state.block]);
    threads.follow(pick.kind === "thread" ? [pick.thread] : pick.kind === "warp" ? [pick.warp * WARP] : blamed.length ? blamed : [...marks.threads.keys()]);
  }
  const blockCell = (index) => cellButton({
    key: `block ${index}`,
    title: _("Block {block}", { block: coordinates(grid, index) }),
    flags: marks.blocks.get(index),
    picked: index === state.block,
    culprit: culprits.some((culprit) => culprit.block === index),
    idle: !busy.blocks.has(index),
    onPick: () => viewer.update({ block: index, pick: { kind: "block" } }),
  });
  const threadCell = (thread) => cellButton({
    key: `thread ${thread}`,
    title: _("Thread {thread}", { thread: coordinates(block, thread) }),
    flags: marks.threads.get(thread),
    picked: pick.kind === "thread" && pick.thread === thread,
    culprit: blamed.includes(thread),
    idle: !busy.threads.has(thread),
    onPick: () => viewer.update({ pick: { kind: "thread", thread } }),
  });
  const warpButton = (warp) => {
    const button = element("button", { className: "label", ariaPressed: String(pick.kind === "warp" && pick.warp === warp) }, `warp ${warp}`);
    button.dataset.key = `warp ${warp}`;
    button.onclick = () => viewer.update({ pick: { kind: "warp", warp } });
    return button;
  };
  return [
    element("section", {}, heading(_("Blocks"), _("{shape} in all", { shape: shapeWords(grid) })),
      blocks.draw({ key: "blocks", label: _("Blocks"), cell: blockCell, rowLabel: (row) => numberLabel(flat ? row * WARP : row), redraw })),
    element("section", {}, heading(_("Threads of block {block}", { block: coordinates(grid, state.block) }), _("{shape} in all", { shape: shapeWords(block) })),
      threads.draw({ key: "threads", label: _("Threads"), cell: threadCell, rowLabel: warpButton, redraw })),
  ];
}
