// Questions about a trace. judge/sim/trace.py describes its fields.
import { guessType } from "./values.js";

export const WARP = 32, READ = 1, WRITE = 2;
export const WHOLE = -1; // in place of a phase: the whole launch
export const FLAGS = { read: READ, write: WRITE, update: READ | WRITE };

export const volume = (shape) => shape.reduce((product, size) => product * size, 1);

// As the findings write it: 5, (1, 2) or (1, 2, 3).
export function coordinates([x, y, z], index) {
  const all = [index % x, Math.floor(index / x) % y, Math.floor(index / x / y)];
  return z > 1 ? `(${all.join(", ")})` : y > 1 ? `(${all[0]}, ${all[1]})` : String(all[0]);
}

export class Trace {
  constructor({ arrays, launches, accesses, offences, declared, main, complete }) {
    Object.assign(this, { launches, offences, main, complete });
    this.accesses = accesses.map((access, index) => ({ ...access, index, touches: touchesOf(access) }));
    const blamed = new Set(offences.flatMap(({ culprits }) => culprits.map(({ array }) => array)));
    let unnamed = 0;
    this.arrays = arrays.map((array, index) => {
      const own = this.accesses.filter((access) => access.array === index);
      const element = Math.min(array.element_size || 4, 8), count = Math.ceil(array.size / element);
      const name = array.name || (array.space === "shared" ? "dynamic" : `scratch${own.length || blamed.has(index) ? ++unnamed : ""}`);
      const known = array.declared && declared[array.name];
      return { ...array, index, name, element, count, accesses: own, ...(known || { dtype: guessType(element, own) }) };
    });
  }

  inStep(launch, phase) {
    return this.accesses.filter((access) => access.launch === launch && (phase === WHOLE || access.phase === phase));
  }

  // How many stretches the barriers cut a launch into, in the block that has the most.
  phases(launch) {
    return 1 + Math.max(0, ...Object.values(this.launches[launch].barriers).map((passed) => passed.length));
  }

  // Inputs, then shared memory and scratch space, then outputs.
  arraysOf(launch) {
    const blamed = this.offences.flatMap(({ culprits }) => culprits).filter((each) => each.launch === launch);
    const used = new Set([...this.inStep(launch, WHOLE), ...blamed].map(({ array }) => array));
    const rank = ({ role, space }) => (role === "in" ? 0 : role ? 3 : space === "shared" ? 1 : 2);
    return this.arrays.filter((array) => array.role || used.has(array.index)).sort((a, b) => rank(a) - rank(b));
  }

  // The first and the last element that one lane's access covers.
  span(access, { offset }) {
    const { element } = this.arrays[access.array];
    return [Math.floor(offset / element), Math.floor((offset + access.size - 1) / element)];
  }

  cellName(array, cell) {
    if (!(array.shape?.length > 1) || cell < 0 || cell >= array.count) return `${array.name}[${cell}]`;
    return array.name + array.shape.map((size, axis) => `[${Math.floor(cell / volume(array.shape.slice(axis + 1))) % size}]`).join("");
  }

  // The bytes of these cells at the end of a step: null if never written, and absent if not known.
  contents(array, cells, { launch, phase, block }) {
    const digits = 2 * array.element, poison = "f".repeat(digits), shared = array.space === "shared";
    const copies = this.launches.slice(this.launches[launch].has_contents ? 0 : launch, launch + 1);
    const start = copies.findLast(({ contents }) => array.index in contents)?.contents[array.index];
    const given = array.role === "in" || array.role === "inout";
    const held = new Map(), written = new Set(), wanted = new Set(cells);
    for (const cell of shared || start ? cells : []) held.set(cell, (start?.substr(cell * digits, digits) ?? "").padEnd(digits, "f"));
    for (const access of array.accesses) {
      if (access.launch > launch || (shared && (access.launch !== launch || access.block !== block))) continue;
      const now = access.launch === launch;
      if (now && phase !== WHOLE && access.phase > phase) continue;
      for (const touch of access.touches) {
        const [first, last] = this.span(access, touch);
        for (let cell = first; touch.value && cell <= last; cell++) {
          if (!wanted.has(cell)) continue;
          if (access.verb !== "read") written.add(cell);
          if (!now || (access.verb === "read" && held.has(cell))) continue;
          held.set(cell, overlay(held.get(cell) ?? poison, 2 * (touch.offset - cell * array.element), touch.value));
        }
      }
    }
    for (const [cell, hex] of held) if (hex === poison && !given && !written.has(cell)) held.set(cell, null);
    return held;
  }
}

function touchesOf({ lanes, warp, offsets, values }) {
  const active = [...Array(WARP).keys()].filter((lane) => (lanes >>> lane) & 1);
  return active.map((lane, at) => ({ lane, thread: warp * WARP + lane, offset: offsets[at], value: values[at] }));
}

// `text` with `patch` written over it from `at`, which may be before its start.
function overlay(text, at, patch) {
  const piece = patch.slice(Math.max(0, -at), text.length - at), from = Math.max(0, at);
  return text.slice(0, from) + piece + text.slice(from + piece.length);
}
