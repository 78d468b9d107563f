// What one warp's access asks of the memory system: sectors of global memory, or banks of shared.
import { element } from "../common.js";

const WORD = 4, SECTOR_WORDS = 8, ROW_WORDS = 32;

export const plural = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export function costWords({ needed }, { space }) {
  return space === "constant" ? "" : space === "shared" ? plural(needed, "pass", "passes") : plural(needed, "sector");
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
  const cause = shared ? "a bank conflict" : gapless ? "it starts inside a sector" : "not coalesced";
  const verdict = access.needed > access.ideal
    ? `${costWords(access, array)}, where ${access.ideal} would do: ${cause}.`
    : `${costWords(access, array)}, the fewest possible.`;
  const key = shared ? "A bank serves one word in each pass." : "Memory moves in sectors of 32 bytes. Striped words are moved but not used.";
  return element("figure", { className: "transaction" },
    element("figcaption", { className: "small" }, element("b", {}, `Warp ${access.warp} needs ${verdict} `), element("span", { className: "dim" }, `${key} A word shows its lane, or * for several.`)),
    element("div", { className: "scroll" }, element("table", {}, element("tr", {}, element("th", {}, shared ? "pass" : "byte"), titles), rows)));
}
