// The bars between panes. Each sets the share of its parent that one pane takes.
import { $$ } from "./common.js";

const STEPS = { ArrowLeft: -3, ArrowRight: 3, ArrowDown: -3, ArrowUp: 3 };

for (const bar of $$(".splitter")) {
  const name = bar.dataset.size, parent = bar.parentElement;
  const resize = (percent) => {
    bar.ariaValueNow = localStorage[name] = Math.round(Math.min(80, Math.max(12, percent)) * 10) / 10;
    parent.style.setProperty(name, `${bar.ariaValueNow}%`);
  };
  resize(parseFloat(localStorage[name] ?? getComputedStyle(parent).getPropertyValue(name)));
  bar.onpointerdown = (event) => {
    event.preventDefault();
    bar.setPointerCapture(event.pointerId);
  };
  bar.onpointermove = ({ pointerId, clientX, clientY }) => {
    if (!bar.hasPointerCapture(pointerId)) return;
    const box = parent.getBoundingClientRect();
    resize(100 * (bar.ariaOrientation === "vertical" ? (clientX - box.left) / box.width : (box.bottom - clientY) / box.height));
  };
  bar.onkeydown = ({ key }) => key in STEPS && resize(Number(bar.ariaValueNow) + STEPS[key]);
}
