// The accesses of the selection, in the order in which the simulator made them.
import { element } from "../common.js";
import { _, ngettext } from "../i18n.js";
import { valueWords } from "./memory.js";
import { WARP, WHOLE, coordinates } from "./trace.js";
import { costWords, drawTransaction } from "./transaction.js";

const PAGE = 100;
const VERBS = { read: _("reads"), write: _("writes"), update: _("updates") };

function title({ trace, state }) {
  const { pick } = state, launch = trace.launches[state.launch], block = coordinates(launch.grid, state.block);
  if (pick.kind === "thread") return [_("Thread {thread} of block {block}", { thread: coordinates(launch.block, pick.thread), block }), `warp ${Math.floor(pick.thread / WARP)}, lane ${pick.thread % WARP}`];
  if (pick.kind === "warp") return [_("Warp {warp} of block {block}", { warp: pick.warp, block })];
  if (pick.kind === "line") return [_("Line {line} in block {block}", { line: pick.line, block })];
  if (pick.kind === "block") return [_("All of block {block}", { block })];
  const array = trace.arrays[pick.array], name = trace.cellName(array, pick.cell);
  if (pick.cell < 0 || pick.cell >= array.count) return [name, ngettext("outside the array, which has {count} element", "outside the array, which has {count} elements", array.count)];
  const hex = trace.contents(array, [pick.cell], state).get(pick.cell), expected = array.expected?.[pick.cell];
  const holds = hex === null ? _("never written") : _("holds {value}", { value: valueWords(array, hex) });
  return [name, expected ? _("{holds}; the right answer is {expected}", { holds, expected }) : holds];
}

// One element by its name, or several by their lowest and highest index.
function cellsWords(trace, access, touches) {
  const array = trace.arrays[access.array], cells = touches.flatMap((touch) => trace.span(access, touch));
  const low = Math.min(...cells), high = Math.max(...cells);
  if (low !== high) return `${array.name}[${low} … ${high}]`;
  const hex = touches[0].value, whole = hex?.length === 2 * array.element;
  return `${trace.cellName(array, low)}${whole && touches.length === 1 ? ` = ${valueWords(array, hex)}` : ""}`;
}

function whoWords(launch, { pick }, access, touches) {
  const threads = touches.length === 1 ? _("thread {thread}", { thread: coordinates(launch.block, touches[0].thread) }) : `warp ${access.warp}`;
  if (pick.kind !== "cell") return pick.kind === "thread" || pick.kind === "warp" ? "" : threads;
  const values = { threads, lanes: touches.length, block: coordinates(launch.grid, access.block) };
  return touches.length > 1 ? _("{threads} ({lanes} lanes) of block {block}", values) : _("{threads} of block {block}", values);
}

function drawAccess(viewer, { access, touches }, culprits) {
  const { trace, state } = viewer, array = trace.arrays[access.array], open = state.access === access.index;
  const blamed = culprits.some((each) => each.access === access.index && touches.some(({ thread }) => thread === each.thread));
  const costly = access.needed > access.ideal && array.space !== "constant";
  const row = element("button", { className: `access ${blamed ? "blamed" : ""}`, ariaExpanded: String(open) },
    element("span", { className: "dim" }, (blamed ? "! " : "") + _("line {line}", { line: access.place.line || "?" })),
    element("span", {}, whoWords(trace.launches[state.launch], state, access, touches), " ",
      element("b", { className: access.verb }, VERBS[access.verb]), " ", element("code", {}, cellsWords(trace, access, touches))),
    element("span", { className: costly ? "costly" : "dim" }, `${costly ? "▲ " : ""}${costWords(access, array)}`));
  row.dataset.key = `access ${access.index}`;
  row.onclick = () => {
    Object.assign(state, { access: open ? null : access.index, block: access.block });
    viewer.update({}, { keepList: true });
  };
  return element("li", {}, row, open && drawTransaction(access, array));
}

function nothingWords({ trace, state }) {
  const span = state.phase === WHOLE ? _("in this launch") : _("in this step");
  if (!trace.complete) return _("The trace holds no such access {span}. It may have come after the trace ended.", { span });
  const stopped = trace.offences.some(({ kind }) => ["out_of_bounds", "misaligned", "use_after_free", "host_pointer"].includes(kind));
  const when = stopped ? _("before the error ends the run") : span;
  return state.pick.kind === "cell" ? _("No thread reads or writes it {when}.", { when }) : _("It reads and writes no memory {when}.", { when });
}

export function drawDetails(viewer, { chosen, culprits }) {
  const { trace, state } = viewer, [name, facts] = title(viewer), shown = chosen.slice(0, PAGE * state.pages);
  const items = shown.flatMap((each, at) => {
    const { block, phase } = each.access, before = shown[at - 1]?.access;
    const barrier = before?.block === block && before.phase < phase && trace.launches[state.launch].barriers[block][phase - 1];
    return [barrier && element("li", { className: "barrier dim small" }, _("barrier at line {line}", { line: barrier.line || "?" })), drawAccess(viewer, each, culprits)];
  });
  const more = element("button", { onclick: () => (state.pages++, viewer.draw()) }, _("Show more of the {count}", { count: chosen.length.toLocaleString("en") }));
  more.dataset.key = "more";
  return [
    element("h2", {}, name, element("span", { className: "dim" }, facts)),
    chosen.length ? element("ol", {}, items) : element("p", {}, nothingWords(viewer)),
    shown.length < chosen.length && more,
    element("p", { className: "dim small" }, _("Pick a block, warp, thread, cell or line. Pick an access here to see its sectors or banks.")),
  ].filter(Boolean);
}
