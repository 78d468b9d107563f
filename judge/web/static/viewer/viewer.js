// The viewer's state, which is a step and a pick, and redrawing when it changes.
import { $, $$, element, reveal } from "../common.js";
import { _ } from "../i18n.js";
import { drawDetails } from "./details.js";
import { Pane } from "./grid.js";
import { drawMemory } from "./memory.js";
import { placeKey, select } from "./selection.js";
import { drawThreads } from "./threads.js";
import { READ, WHOLE, WRITE, volume } from "./trace.js";

const OFFENCES = { race: _("race"), warp_hazard: _("hazard"), same_value_write: _("double write"), out_of_bounds: _("overrun"), uninitialized: _("early read") };
const placeOf = (line) => ({ file: line.parentElement.dataset.file, line: Number(line.dataset.line) });

export class Viewer {
  state = { launch: 0, phase: WHOLE, block: 0, pick: { kind: "warp", warp: 0 }, offence: null, access: null, pages: 1 };
  following = false; // whether the panes move to the selection in this drawing
  #panes = new Map();

  constructor(trace) {
    this.trace = trace;
    const names = trace.launches.map(({ kernel }, at) => new Option(_("Launch {number} of {total}: {kernel}", { number: at + 1, total: trace.launches.length, kernel }), at));
    $("#launch").replaceChildren(...names);
    $("#launch").onchange = ({ target }) => this.#goTo(Number(target.value), WHOLE);
    $("#phase").oninput = ({ target }) => this.update({ phase: Number(target.value) });
    $("#back").onclick = () => this.step(-1);
    $("#forward").onclick = () => this.step(1);
    for (const line of $$(".code button.line")) line.onclick = () => this.update({ pick: { kind: "line", ...placeOf(line) } });
    const words = ({ kind, culprits }) => _("Show the {offence} at line {line}", { offence: OFFENCES[kind] ?? _("bad access"), line: culprits.at(-1).place.line });
    $("#offences").append(...trace.offences.map((offence, at) => element("button", { onclick: () => this.#showOffence(at) }, words(offence))));
    this.#open();
  }

  pane(name) {
    if (!this.#panes.has(name)) this.#panes.set(name, new Pane());
    return this.#panes.get(name);
  }

  update(changes, { keepList = false } = {}) {
    Object.assign(this.state, changes);
    const selection = select(this.trace, this.state);
    if (!keepList) {
      // With a warp or a line, its most wasteful access is the one to see.
      const waste = ({ access }) => access.needed / access.ideal;
      const worst = selection.chosen.slice(0, 8).reduce((best, each) => (waste(each) > waste(best) ? each : best), selection.chosen[0]);
      Object.assign(this.state, { pages: 1, access: ["warp", "line"].includes(this.state.pick.kind) ? worst?.access.index : null });
    }
    this.following = true;
    this.draw(selection);
    this.following = false;
    reveal($("#memory [aria-pressed=true]") ?? $("#memory .cell:is(.read, .write)"), $("#memory"));
    reveal($("[aria-expanded=true]") ?? $("#details h2"), $(".notes"));
    reveal($(".code .blamed") ?? $(".code .picked") ?? $(".code :is(.read, .write)"), $(".code"));
  }

  // A cell of global memory brings up a block that touches it.
  pickCell(array, cell) {
    const pick = { kind: "cell", array, cell };
    const blocks = select(this.trace, { ...this.state, pick }).chosen.map(({ access }) => access.block);
    this.update({ pick, block: blocks.includes(this.state.block) ? this.state.block : (blocks[0] ?? this.state.block) });
  }

  // The steps are each launch as a whole, and then its stretches between barriers.
  step(by) {
    const { launch, phase } = this.state, next = phase + by;
    if (next >= WHOLE && next <= this.#lastPhase(launch)) this.update({ phase: next });
    else if (this.trace.launches[launch + by]) this.#goTo(launch + by, by > 0 ? WHOLE : this.#lastPhase(launch + by));
  }

  draw(selection = select(this.trace, this.state)) {
    const focused = document.activeElement?.dataset.key;
    this.#drawSteps();
    this.#markSource(selection);
    $("#threads").replaceChildren(...drawThreads(this, selection));
    $("#memory").replaceChildren(...drawMemory(this, selection));
    $("#details").replaceChildren(...drawDetails(this, selection));
    if (focused) $$("[data-key]").find(({ dataset }) => dataset.key === focused)?.focus({ preventScroll: true });
  }

  // At the first cell of a wrong answer, or else at the offence.
  #open() {
    const { trace } = this, failing = trace.arrays.find(({ expected }) => Object.keys(expected ?? {}).length);
    if (failing) {
      this.state.launch = failing.accesses.findLast(({ verb }) => verb !== "read")?.launch ?? trace.launches.length - 1;
      this.pickCell(failing.index, Number(Object.keys(failing.expected)[0]));
    } else if (trace.offences.length) {
      this.#showOffence(0);
    } else {
      this.update({});
    }
  }

  #showOffence(offence) {
    const { launch, block, thread, array, offset } = this.trace.offences[offence].culprits.at(-1);
    const pick = array === null ? { kind: "thread", thread } : { kind: "cell", array, cell: Math.floor(offset / this.trace.arrays[array].element) };
    this.update({ offence, launch, block, pick, phase: WHOLE });
  }

  #lastPhase(launch) {
    const phases = this.trace.phases(launch);
    return phases > 1 ? phases - 1 : WHOLE;
  }

  // The pick stays if the new launch has such a thing.
  #goTo(launch, phase) {
    const { grid, block } = this.trace.launches[launch], { pick } = this.state;
    const stays = pick.kind === "cell"
      ? this.trace.arraysOf(launch).some(({ index }) => index === pick.array)
      : pick.kind !== "line" && (pick.thread ?? 32 * (pick.warp ?? 0)) < volume(block);
    this.update({ launch, phase, block: this.state.block < volume(grid) ? this.state.block : 0, pick: stays ? pick : { kind: "block" } });
  }

  #drawSteps() {
    const { launch, phase, block } = this.state, last = this.#lastPhase(launch);
    const barriers = this.trace.launches[launch].barriers[block] ?? [];
    const from = barriers[phase - 1] ? _("line {line}", { line: barriers[phase - 1].line || "?" }) : _("the start");
    const to = barriers[phase] ? _("the barrier at line {line}", { line: barriers[phase].line || "?" }) : _("the end");
    const words = phase > barriers.length ? _("this block has no more steps") : _("from {from} to {to}", { from, to });
    $("#step").textContent = phase !== WHOLE ? _("Step {number} of {total}: {words}", { number: phase + 1, total: last + 1, words })
      : last === WHOLE ? _("The whole launch: it has no barrier") : _("The whole launch: {total} steps between barriers", { total: last + 1 });
    $("#launch").value = launch;
    Object.assign($("#phase"), { max: last, value: phase, hidden: last === WHOLE });
    $("#back").ariaDisabled = String(launch === 0 && phase === WHOLE);
    $("#forward").ariaDisabled = String(launch === this.trace.launches.length - 1 && phase === last);
  }

  #markSource({ marks, culprits }) {
    const { pick, launch, phase, block } = this.state;
    const blamed = culprits.map(({ place }) => placeKey(place)), end = this.trace.launches[launch].barriers[block]?.[phase];
    for (const line of $$(".code .line")) {
      const key = placeKey(placeOf(line)), flags = marks.lines.get(key);
      const states = { read: flags & READ, write: flags & WRITE, blamed: blamed.includes(key), picked: pick.kind === "line" && key === placeKey(pick), barrier: end && key === placeKey(end) };
      for (const [name, on] of Object.entries(states)) line.classList.toggle(name, Boolean(on));
    }
  }
}
