// Edits that the server does not have yet, kept in the browser. Each tab has its own draft.
import { SCOPE } from "./common.js";

export class Drafts {
  #prefix;
  #own;

  // A problem's starter and its solution in one language are one document.
  constructor(path) {
    this.#prefix = `draft:${SCOPE}${path.replace(/[^/]*(\.\w+)$/, "$1")}:`;
    this.#own = this.#prefix + crypto.getRandomValues(new Uint32Array(2)).join("-");
  }

  // Returns whether there was room for it.
  write(draft) {
    try {
      localStorage.setItem(this.#own, JSON.stringify({ ...draft, time: Date.now() }));
      return true;
    } catch {
      return false;
    }
  }

  clear(key = this.#own) {
    localStorage.removeItem(key);
  }

  // Those of other tabs, open or closed, the newest first.
  others() {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(this.#prefix) && key !== this.#own)
      .map((key) => ({ key, ...JSON.parse(localStorage.getItem(key)) }))
      .sort((a, b) => b.time - a.time);
  }
}
