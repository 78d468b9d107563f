// CodeMirror, set up for GPU code.
import * as cm from "./vendor/codemirror.js";
import { $ } from "./common.js";
import { _ } from "./i18n.js";

const GPU_WORDS = `__global__ __device__ __host__ __shared__ __constant__ __restrict__ __launch_bounds__ __forceinline__
  threadIdx blockIdx blockDim gridDim warpSize __syncthreads __syncwarp __threadfence __shfl_sync __shfl_up_sync
  __shfl_down_sync __shfl_xor_sync __ballot_sync atomicAdd atomicMax atomicMin atomicCAS atomicExch`.split(/\s+/);
const RUNTIME_CALLS = "Malloc Free Memcpy Memset MemcpyAsync MemcpyHostToDevice MemcpyDeviceToHost DeviceSynchronize GetLastError".split(" ");
const TRITON_WORDS = "program_id num_programs arange constexpr load store zeros where atomic_add cdiv".split(" ");
const SEVERITIES = { error: "error", warning: "warning", note: "info" };
// CodeMirror's own words, for finding and replacing.
const PHRASES = {
  Find: _("Find"), Replace: _("Replace"), next: _("next"), previous: _("previous"), all: _("all"), close: _("close"),
  "match case": _("match case"), regexp: _("regexp"), "by word": _("by word"), replace: _("replace"), "replace all": _("replace all"),
};

function wordsOf(language) {
  if (language === "triton") return TRITON_WORDS;
  return language === "pycuda" ? GPU_WORDS : [...GPU_WORDS, ...RUNTIME_CALLS.map((name) => language + name)];
}

// The C++ grammar does not know CUDA's own words.
const gpuWords = new cm.MatchDecorator({
  regexp: new RegExp(`\\b(?:${GPU_WORDS.join("|")})\\b`, "g"),
  decoration: cm.Decoration.mark({ class: "tok-gpu" }),
});
const gpuColours = cm.ViewPlugin.define(
  (view) => ({
    marks: gpuWords.createDeco(view),
    update(update) {
      this.marks = gpuWords.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

export class Editor {
  #view;
  #keys = new cm.Compartment();

  constructor(parent, { text, language, onChange, onSave }) {
    cm.Vim.defineEx("write", "w", onSave);
    const python = language === "triton" || language === "pycuda";
    const extensions = [
      this.#keys.of([]),
      cm.EditorState.phrases.of(PHRASES),
      cm.EditorView.cspNonce.of($("script[nonce]").nonce),
      cm.EditorView.contentAttributes.of({ "aria-label": _("Your code. Ctrl+M lets Tab leave the editor.") }),
      cm.lintGutter(), cm.lineNumbers(), cm.highlightActiveLine(), cm.highlightActiveLineGutter(),
      cm.highlightSpecialChars(), cm.highlightSelectionMatches(), cm.drawSelection(), cm.history(),
      cm.bracketMatching(), cm.closeBrackets(), cm.indentOnInput(), cm.indentUnit.of("    "),
      cm.EditorState.allowMultipleSelections.of(true), cm.EditorView.lineWrapping,
      // Only on request, so that Enter never takes a word that the learner did not want.
      cm.autocompletion({ activateOnTyping: false, override: [cm.completeFromList(wordsOf(language)), cm.completeAnyWord] }),
      cm.keymap.of([...cm.closeBracketsKeymap, ...cm.defaultKeymap, ...cm.searchKeymap, ...cm.historyKeymap, ...cm.lintKeymap, cm.indentWithTab]),
      python ? cm.python() : [cm.cpp(), gpuColours],
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.EditorView.updateListener.of((update) => update.docChanged && onChange()),
    ];
    this.#view = new cm.EditorView({ parent, doc: text, extensions });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  // One step of undo. Only the part that differs changes, so the cursor stays where it can.
  set text(text) {
    const old = this.text, most = Math.min(old.length, text.length);
    let from = 0, kept = 0;
    while (from < most && old[from] === text[from]) from++;
    while (from + kept < most && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
    const changes = { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
    this.#view.dispatch({ changes, annotations: cm.isolateHistory.of("full") });
  }

  set vim(on) {
    this.#view.dispatch({ effects: this.#keys.reconfigure(on ? cm.vim({ status: true }) : []) });
  }

  // `judged` is the text that the marks are about. A line that has changed since gets no mark.
  mark(marks, judged) {
    const { doc } = this.#view.state, lines = judged.split("\n");
    const standing = marks.filter(({ line }) => line <= doc.lines && doc.line(line).text === lines[line - 1]);
    const diagnostics = standing.map(({ line, severity, message }) => {
      const { from, to, text } = doc.line(line);
      return { from: from + Math.max(0, text.search(/\S/)), to, severity: SEVERITIES[severity], message };
    });
    this.#view.dispatch(cm.setDiagnostics(this.#view.state, diagnostics));
    // The cursor stays, and so does the view of a learner who has gone on typing.
    const first = diagnostics.find(({ severity }) => severity === "error");
    if (first && judged === this.text) this.#view.dispatch({ effects: cm.EditorView.scrollIntoView(first.from, { yMargin: 60 }) });
  }

  goTo(line) {
    const { doc } = this.#view.state;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    const anchor = from + Math.max(0, text.search(/\S/));
    this.#view.dispatch({ selection: { anchor }, effects: cm.EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.#view.focus();
  }
}
