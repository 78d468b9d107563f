// A window onto a grid of cells: blocks, threads or an array. The arrow keys move within it.
import { $$, element } from "../common.js";
import { _ } from "../i18n.js";
import { READ, WRITE } from "./trace.js";

const SIGNS = { [READ]: "R", [WRITE]: "W", [READ | WRITE]: "±" };
const VERBS = { [READ]: _("read"), [WRITE]: _("written"), [READ | WRITE]: _("read and written") };

// Every state has a sign and words as well as a colour. `key` lets the focus survive a redraw.
export function cellButton({ key, title, text = "", flags = 0, picked, culprit, wrong, idle, outside, onPick }) {
  const states = { read: flags & READ, write: flags & WRITE, culprit, wrong, idle, outside };
  const sign = culprit ? "!" : wrong ? "✕" : SIGNS[flags];
  const words = [title, VERBS[flags], culprit && _("at fault"), wrong && _("wrong"), idle && _("no access in this step")].filter(Boolean).join(", ");
  const className = ["cell", ...Object.keys(states).filter((name) => states[name])].join(" ");
  const button = element("button", { className, title: words, ariaLabel: words, ariaPressed: String(Boolean(picked)), onclick: onPick });
  button.dataset.key = key;
  button.append(element("i", {}, sign), text);
  return button;
}

export class Pane {
  top = 0;
  left = 0;

  // The grid has `count` cells in rows of `columns`. At most `height` by `width` of them show.
  shape({ count, columns, height, width }) {
    const rows = Math.ceil(count / columns);
    Object.assign(this, { count, columns, rows, height: Math.min(height, rows), width: Math.min(width, columns, count) });
    this.move(0, 0);
    return this;
  }

  move(down, right) {
    this.top = Math.max(0, Math.min(this.top + down, this.rows - this.height));
    this.left = Math.max(0, Math.min(this.left + right, Math.min(this.columns, this.count) - this.width));
  }

  get cells() {
    const all = Array.from({ length: this.height * this.width }, (_, at) => (this.top + Math.floor(at / this.width)) * this.columns + this.left + (at % this.width));
    return all.filter((cell) => cell < this.count);
  }

  // Moves to the first of these cells, unless that would show no more of them.
  follow(cells) {
    const inside = cells.filter((cell) => cell >= 0 && cell < this.count).sort((a, b) => a - b);
    if (!inside.length) return;
    const wanted = new Set(inside), showing = () => this.cells.filter((cell) => wanted.has(cell)).length;
    const before = showing(), { top, left } = this;
    const centre = (at, size) => (inside.length === 1 ? at - (size >> 1) : at);
    const row = Math.floor(inside[0] / this.columns), column = inside[0] % this.columns;
    this.move(centre(row, this.height) - this.top, centre(column, this.width) - this.left);
    if (showing() <= before) Object.assign(this, { top, left });
  }

  // `cell` and `rowLabel` make the elements. `redraw` is called after the window has moved.
  draw({ key, label, className = "", cell, rowLabel, columnLabel, redraw }) {
    const grid = element("div", { className: `grid ${className}`, role: "group", ariaLabel: label });
    grid.style.setProperty("--columns", this.width);
    if (columnLabel) {
      const numbers = Array.from({ length: this.width }, (_, at) => element("span", { className: "column" }, columnLabel(this.left + at)));
      grid.append(element("span"), ...numbers);
    }
    this.cells.forEach((index, at) => {
      if (at % this.width === 0) grid.append(rowLabel(Math.floor(index / this.columns)));
      grid.append(cell(index));
    });
    const buttons = $$(".cell", grid), first = buttons.find((button) => button.ariaPressed === "true") ?? buttons[0];
    for (const button of buttons) button.tabIndex = button === first ? 0 : -1;
    grid.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.width, ArrowDown: this.width }[event.key];
      if (!step || !buttons.includes(event.target)) return;
      event.preventDefault();
      buttons[buttons.indexOf(event.target) + step]?.focus();
    };
    return element("div", { className: "pane" }, element("div", { className: "scroll" }, grid), this.#pager(key, redraw));
  }

  #pager(key, redraw) {
    const { top, left, height, width, rows } = this, columns = Math.min(this.columns, this.count);
    const button = (sign, title, down, right, disabled) => {
      const made = element("button", { className: "quiet", title, ariaLabel: title, ariaDisabled: String(disabled) }, sign);
      made.dataset.key = `${key} ${title}`;
      made.onclick = () => (this.move(down, right), redraw());
      return made;
    };
    const range = (name, from, size, all) => _("{name} {from}–{to} of {all}", { name, from, to: from + size - 1, all: all.toLocaleString("en") });
    const parts = [
      height < rows && [button("▲", _("Earlier rows"), -height, 0, !top), button("▼", _("Later rows"), height, 0, top + height === rows), range(_("rows"), top, height, rows)],
      width < columns && [button("◀", _("Earlier columns"), 0, -width, !left), button("▶", _("Later columns"), 0, width, left + width === columns), range(_("columns"), left, width, columns)],
    ].filter(Boolean);
    return parts.length ? element("div", { className: "pager dim small" }, ...parts) : null;
  }
}

export const numberLabel = (number) => element("span", { className: "label" }, number);
