// How the playground's file is run. Its page sets this, and the viewer reads it too.
const { file } = document.body.dataset, KEY = `program:${file}`;

export const settings = () => ({ arguments: "", input: "", gpus: "1", ...JSON.parse(localStorage.getItem(KEY)) });

export function remember(name, value) {
  localStorage.setItem(KEY, JSON.stringify({ ...settings(), [name]: value }));
}

export function orderFor(kind) {
  const { arguments: words, input, gpus } = settings();
  return { kind, file, arguments: words.toWellFormed(), input: input.toWellFormed(), gpus: Number(gpus) };
}
