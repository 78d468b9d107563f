// What a pick selects in one step: the accesses, and the cells, threads, blocks and lines to mark.
import { FLAGS } from "./trace.js";

export const placeKey = ({ file, line }) => `${file}:${line}`;

function touchesPicked(trace, access, { pick, block }) {
  if (pick.kind === "cell") {
    if (access.array !== pick.array || (trace.arrays[pick.array].space === "shared" && access.block !== block)) return [];
    return access.touches.filter((touch) => {
      const [first, last] = trace.span(access, touch);
      return first <= pick.cell && pick.cell <= last;
    });
  }
  if (access.block !== block) return [];
  if (pick.kind === "thread") return access.touches.filter(({ thread }) => thread === pick.thread);
  if (pick.kind === "warp") return access.warp === pick.warp ? access.touches : [];
  if (pick.kind === "line") return placeKey(access.place) === placeKey(pick) ? access.touches : [];
  return access.touches;
}

export function select(trace, state) {
  const chosen = [], busy = { threads: new Set(), blocks: new Set() };
  const marks = { threads: new Map(), blocks: new Map(), lines: new Map(), cells: trace.arrays.map(() => new Map()) };
  for (const access of trace.inStep(state.launch, state.phase)) {
    const mark = (map, key) => map.set(key, map.get(key) | FLAGS[access.verb]);
    const here = access.block === state.block, touches = touchesPicked(trace, access, state);
    busy.blocks.add(access.block);
    if (here) for (const { thread } of access.touches) busy.threads.add(thread);
    if (!touches.length) continue;
    chosen.push({ access, touches });
    mark(marks.blocks, access.block);
    mark(marks.lines, placeKey(access.place));
    for (const touch of touches) {
      if (here) mark(marks.threads, touch.thread);
      const [first, last] = trace.span(access, touch);
      for (let cell = first; cell <= last; cell++) mark(marks.cells[access.array], cell);
    }
  }
  const culprits = (trace.offences[state.offence]?.culprits ?? []).filter(({ launch }) => launch === state.launch);
  return { chosen, marks, busy, culprits };
}
