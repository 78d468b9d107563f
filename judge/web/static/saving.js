// Keeps the editor and the file the same. No text is replaced unless it is kept somewhere else.
import { ask } from "./common.js";
import { _ } from "./i18n.js";
import { Drafts } from "./drafts.js";

const SAVE_AFTER_MS = 300, LOOK_EVERY_MS = 1500;
const folderOf = (path) => path.slice(0, path.lastIndexOf("/"));

export class Saver {
  conflict = null; // the file, if both it and the editor have changed
  trouble = null; // why the last exchange with the server failed
  #base; // the file as the editor last agreed with it
  #sent = []; // texts whose saving may have worked, though no answer came
  #precious; // false only for a starter, and for text that just came from another editor
  #hasDraft = true;
  #queue = Promise.resolve();
  #timer;

  // `show` is called when the state changes, and `tell` with news for the learner.
  constructor(editor, file, urls, { show, tell }) {
    Object.assign(this, { editor, urls, show, tell, drafts: new Drafts(file.path) });
    [this.#base, this.#precious] = [file, file.exists];
  }

  get unsaved() {
    return this.conflict !== null || this.editor.text !== this.#base.text;
  }

  get exists() {
    return this.#base.exists;
  }

  start() {
    this.#recover();
    const look = () => (!document.hidden || this.unsaved) && this.sync();
    const poll = async () => {
      await look();
      setTimeout(poll, LOOK_EVERY_MS);
    };
    setTimeout(poll, LOOK_EVERY_MS);
    addEventListener("focus", look);
    document.addEventListener("visibilitychange", look);
    addEventListener("pagehide", () => this.#saveWhileLeaving());
    addEventListener("beforeunload", (event) => {
      if (this.unsaved && (this.trouble || !this.#hasDraft)) event.preventDefault();
    });
    this.show();
  }

  changed() {
    this.#precious = true;
    this.#writeDraft();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.sync(), SAVE_AFTER_MS);
    this.show();
  }

  // Saves, or else looks at the file. Gives whether the file has the editor's text afterwards.
  async sync() {
    await this.#inTurn(() => this.#exchange());
    return !this.conflict && !this.trouble;
  }

  keepMine() {
    return this.#inTurn(async () => {
      const file = this.conflict;
      if (!file) return;
      if (file.exists) await this.#backUp(file.text, "conflict");
      [this.#base, this.conflict] = [file, null];
      await this.#exchange();
    });
  }

  takeTheirs() {
    return this.#inTurn(async () => {
      if (this.conflict && (await this.#replace(this.conflict.text, "conflict"))) this.#adopt(this.conflict);
    });
  }

  reset(starter) {
    return this.#inTurn(async () => {
      if (this.editor.text !== starter && (await this.#replace(starter, "reset"))) {
        this.tell(_("This is the starter again. Your code is kept under History, and Ctrl+Z brings it back."));
      }
    });
  }

  #inTurn(step) {
    const settled = (trouble) => {
      this.trouble = trouble;
      this.#writeDraft();
      this.show();
    };
    return (this.#queue = this.#queue.then(step).then(() => settled(null), (error) => settled(error.message)));
  }

  async #exchange() {
    if (this.conflict || !this.unsaved) await this.#reconcile(await ask(this.urls.document));
    if (this.conflict || !this.unsaved) return;
    const text = this.editor.text;
    try {
      const saved = await this.#send(text);
      [this.#base, this.#sent] = [{ ...saved, text }, []];
    } catch (error) {
      if (error.status !== 0) this.#sent.pop();
      if (error.status !== 409) throw error;
      await this.#reconcile(error.body);
      if (!this.conflict && this.unsaved) await this.#exchange();
    }
  }

  #send(text, options) {
    // While the server is down, only the first few can have reached it.
    this.#sent = [...this.#sent.slice(0, 2), text];
    this.#writeDraft();
    return ask(this.urls.document, { text: text.toWellFormed(), revision: this.#base.revision }, options);
  }

  async #reconcile(file) {
    if (folderOf(file.path) !== folderOf(this.#base.path)) {
      throw new Error(_("The server now has another workspace. Start judge serve in the one that holds {path}.", { path: this.#base.path }));
    }
    if (file.revision === this.#base.revision) {
      this.conflict = null;
    } else if (file.text === this.editor.text || (file.exists && [this.#base.text, ...this.#sent].includes(file.text))) {
      [this.#base, this.conflict, this.#sent] = [file, null, []];
    } else if (!this.unsaved && file.exists && (await this.#replace(file.text, this.#precious && "disk"))) {
      this.#adopt(file);
      this.tell(_("The file changed outside this tab, and the editor now shows it. Ctrl+Z brings back what was here."));
    } else {
      this.conflict = file;
    }
  }

  // Backs up the editor's text if there is a reason. Gives false if the learner typed meanwhile.
  async #replace(text, reason) {
    const before = this.editor.text;
    if (reason) await this.#backUp(before, reason);
    if (this.editor.text !== before) return false;
    this.editor.text = text;
    return true;
  }

  #adopt(file) {
    [this.#base, this.conflict, this.#sent, this.#precious] = [file, null, [], false];
  }

  #backUp(text, reason, options) {
    return ask(this.urls.backups, { text: text.toWellFormed(), reason }, options);
  }

  #writeDraft() {
    if (!this.unsaved) return this.drafts.clear();
    this.#hasDraft = this.drafts.write({ text: this.editor.text, revision: this.#base.revision, sent: this.#sent });
  }

  // The newest draft goes into the editor, and older ones to the backups.
  #recover() {
    const file = this.#base, unsaved = [];
    for (const draft of this.drafts.others()) {
      if (draft.text === file.text) this.drafts.clear(draft.key);
      else unsaved.push(draft);
    }
    const [newest, ...older] = unsaved;
    for (const { key, text } of older) this.#inTurn(() => this.#backUp(text, "conflict").then(() => this.drafts.clear(key)));
    if (!newest) return;
    if (newest.revision !== file.revision && !newest.sent.includes(file.text)) {
      // Its own base is not known any more, only that this file is not it.
      [this.#base, this.conflict] = [{ ...file, revision: newest.revision, text: null }, file];
    }
    this.editor.text = newest.text;
    if (this.#hasDraft) this.drafts.clear(newest.key);
    if (!this.conflict) this.tell(_("Edits that had not been saved were recovered."));
  }

  // If this does not arrive, the draft is still there.
  #saveWhileLeaving() {
    if (!this.unsaved) return;
    this.#writeDraft();
    const text = this.editor.text, options = { keepalive: true };
    (this.conflict ? this.#backUp(text, "conflict", options) : this.#send(text, options)).catch(() => {});
  }
}
