// What one warp's access asks of the memory system: sectors of global memory, or banks of shared.
import { element } from "../common.js";
import { _, ngettext } from "../i18n.js";

const WORD = 4, SECTOR_WORDS = 8, ROW_WORDS = 32;

export function costWords({ needed }, { space }) {
  return space === "constant" ? "" : space === "shared" ? ngettext("{count} pass", "{count} passes", needed) : ngettext("{count} sector", "{count} sectors", needed);
}

// For each 4-byte word, the lanes that use it.
function lanesByWord(access, { skew }) {
  const words = new Map();
  for (const { lane, offset } of access.touches) {
    for (let word = Math.floor((skew + offset) / WORD); word * WORD < skew + offset + access.size; word++) {
      words.set(word, [...(words.get(word) ?? []), lane]);
    }
  }
  return new Map([...words].sort(([a], [b]) => a - b));
}

const column = (word) => ((word % ROW_WORDS) + ROW_WORDS) % ROW_WORDS;

// A row is a cache line. A sector that holds any wanted word is moved whole.
function cacheLines(words, { skew }) {
  const sectors = new Set([...words.keys()].map((word) => Math.floor(word / SECTOR_WORDS)));
  const starts = new Set([...words.keys()].map((word) => word - column(word)));
  return [...starts].map((start) => [
    start * WORD - skew,
    Array.from({ length: ROW_WORDS }, (_, at) => words.get(start + at) ?? (sectors.has(Math.floor((start + at) / SECTOR_WORDS)) ? [] : null)),
  ]);
}

// A column is a bank, and the words that it must serve are stacked in it.
function banks(words) {
  const stacks = Array.from({ length: ROW_WORDS }, () => []);
  for (const [word, lanes] of words) stacks[column(word)].push(lanes);
  const depth = Math.max(...stacks.map((stack) => stack.length));
  return Array.from({ length: depth }, (_, pass) => [pass + 1, stacks.map((stack) => stack[pass] ?? null)]);
}

export function drawTransaction(access, array) {
  if (array.space === "constant") return null;
  const shared = array.space === "shared", words = lanesByWord(access, array);
  const word = (lanes) => {
    if (!lanes?.length) return element("td", { className: lanes ? "wasted" : "" });
    return element("td", { className: "used", title: `lane ${lanes.join(", ")}` }, lanes.length > 1 ? "*" : lanes[0]);
  };
  const titles = [0, 1, 2, 3].map((at) => element("th", { colSpan: SECTOR_WORDS }, shared ? `banks ${8 * at}–${8 * at + 7}` : `sector ${at}`));
  const rows = (shared ? banks(words) : cacheLines(words, array)).map(([label, cells]) => element("tr", {}, element("th", {}, label), cells.map(word)));
  const used = [...words.keys()], gapless = used.at(-1) - used[0] < used.length;
  const cause = shared ? _("a bank conflict") : gapless ? _("it starts inside a sector") : _("not coalesced");
  const values = { warp: access.warp, cost: costWords(access, array), ideal: access.ideal, cause };
  const verdict = access.needed > access.ideal
    ? _("Warp {warp} needs {cost}, where {ideal} would do: {cause}.", values)
    : _("Warp {warp} needs {cost}, the fewest possible.", values);
  const key = shared ? _("A bank serves one word in each pass.") : _("Memory moves in sectors of 32 bytes. Striped words are moved but not used.");
  return element("figure", { className: "transaction" },
    element("figcaption", { className: "small" }, element("b", {}, `${verdict} `), element("span", { className: "dim" }, _("{key} A word shows its lane, or * for several.", { key }))),
    element("div", { className: "scroll" }, element("table", {}, element("tr", {}, element("th", {}, shared ? _("pass") : _("byte")), titles), rows)));
}
