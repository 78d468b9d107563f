// The arrays of a launch, with their values at the end of the step.
import { element } from "../common.js";
import { _ } from "../i18n.js";
import { cellButton, numberLabel } from "./grid.js";
import { WARP, coordinates } from "./trace.js";
import { decode, format, typesOf } from "./values.js";

const WITH_VALUES = { height: 8, width: 12 }, COMPACT = { height: 33, width: 33 };
const SPACES = { global: _("global"), constant: _("constant") };
const ROLES = { in: _("input"), out: _("output"), inout: _("input and output") };

// Shared memory has no shape. A tile is most likely as wide as the block, or one element wider.
function rowLength(array, [x, y]) {
  if (array.shape) return array.shape.length > 1 ? Math.max(1, array.shape.at(-1)) : null;
  return (array.space === "shared" && y > 1 && [x + 1, x].find((width) => array.count % width === 0)) || null;
}

export function valueWords(array, hex, digits) {
  return hex === undefined ? "?" : hex === null ? "·" : format(decode(hex, array.dtype), array.dtype, digits);
}

export function drawMemory(viewer, selection) {
  return viewer.trace.arraysOf(viewer.state.launch).map((array) => drawArray(viewer, array, selection));
}

function drawArray(viewer, array, { marks, culprits }) {
  const { trace, state } = viewer, { pick } = state, launch = trace.launches[state.launch];
  const row = rowLength(array, launch.block);
  array.showValues ??= array.count <= 96 && (row ?? 0) <= WITH_VALUES.width;
  const columns = row ?? (array.showValues ? 8 : WARP), pane = viewer.pane(array.index);
  const flags = marks.cells[array.index], picked = pick.kind === "cell" && pick.array === array.index ? pick.cell : null;
  const { height, width } = array.showValues ? WITH_VALUES : COMPACT;
  // A pane grows to hold what is marked, and never shrinks, so that stepping moves nothing.
  const rows = [...flags.keys()].map((cell) => Math.floor(cell / columns)).sort((a, b) => a - b);
  const wanted = Math.max(pane.height ?? 0, rows.at(-1) - rows[0] + 1 || 0, array.count <= 8 * columns ? 8 : 4);
  pane.shape({ count: array.count, columns, width, height: Math.min(height, wanted) });
  const own = culprits.filter((each) => each.array === array.index && (array.space !== "shared" || each.block === state.block));
  const blamed = own.map(({ offset }) => Math.floor(offset / array.element));
  const strays = strayCells(trace, array, own);
  if (viewer.following) pane.follow(picked === null ? [...flags.keys()] : [Math.max(0, Math.min(picked, array.count - 1))]);
  const contents = trace.contents(array, pane.cells, state);

  const cell = (index, outside = false) => {
    const hex = contents.get(index), name = trace.cellName(array, index);
    return cellButton({
      key: `${array.name} ${index}`,
      title: outside ? _("{name}, outside the array", { name }) : hex === null ? _("{name}, never written", { name }) : `${name} = ${valueWords(array, hex)}`,
      text: outside ? `[${index}]` : array.showValues ? valueWords(array, hex, 3) : hex === null ? "·" : "",
      flags: flags.get(index),
      picked: index === picked,
      culprit: blamed.includes(index),
      wrong: array.expected && index in array.expected,
      outside,
      onPick: () => viewer.pickCell(array.index, index),
    });
  };
  const grid = pane.draw({
    key: array.name,
    label: array.name,
    className: array.showValues ? "values" : "",
    cell,
    rowLabel: (number) => numberLabel(row ? number : number * columns),
    columnLabel: (number) => (array.showValues || number % 4 === 0 ? number : ""),
    redraw: () => viewer.draw(),
  });
  const where = array.space === "shared" ? _("shared in block {block}", { block: coordinates(launch.grid, state.block) }) : (ROLES[array.role] ?? SPACES[array.space] ?? array.space);
  const shape = (array.shape ?? (row ? [array.count / row, row] : [array.count])).join(" × ");
  return element("section", { className: `space-${array.space}` },
    element("header", {},
      element("h3", {}, element("code", {}, array.name), element("span", { className: "dim" }, where === array.name ? shape : `${where} · ${shape}`)),
      ...controls(viewer, array)),
    grid,
    strays.length > 0 && element("div", { className: "strays values" }, element("span", { className: "small" }, _("Outside the array:")), strays.map((index) => cell(index, true))));
}

// Those of every lane of an offending access, and not only of the lane that the finding names.
function strayCells(trace, array, culprits) {
  const cells = culprits.flatMap(({ access, offset }) => {
    const made = trace.accesses[access];
    return [Math.floor(offset / array.element), ...(made?.touches.flatMap((touch) => trace.span(made, touch)) ?? [])];
  });
  return [...new Set(cells.filter((cell) => cell < 0 || cell >= array.count))].slice(0, 8);
}

function controls(viewer, array) {
  const values = element("input", { type: "checkbox", checked: array.showValues });
  values.dataset.key = `${array.name} values`;
  values.onchange = () => ((array.showValues = values.checked), viewer.update({}));
  const all = [element("label", { className: "dim small" }, values, _("values"))];
  if (array.role) return all;
  const options = typesOf(array.element).map((name) => new Option(name, name, false, name === array.dtype));
  const type = element("select", { ariaLabel: _("Show {name} as", { name: array.name }), title: _("The type is a guess") }, options);
  type.dataset.key = `${array.name} type`;
  type.onchange = () => ((array.dtype = type.value), viewer.draw());
  return [...all, type];
}
