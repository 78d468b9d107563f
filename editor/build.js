// Writes the bundle and its licence notices to the folder named, by default the web app's own.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const folder = process.argv[2] ?? "../judge/web/static/vendor";
const { metafile } = await build({
  entryPoints: ["index.js"],
  outfile: `${folder}/codemirror.js`,
  banner: { js: "// CodeMirror 6, built from editor/. See LICENSES.txt beside this file." },
  bundle: true,
  format: "esm",
  metafile: true,
  minify: true,
  target: "es2022",
});

const packages = Object.keys(metafile.inputs).map((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
const notices = [...new Set(packages.filter(Boolean))].sort().map((path) => {
  const { name, version } = JSON.parse(readFileSync(`${path}/package.json`, "utf8"));
  const licence = readdirSync(path).find((file) => /^licen[cs]e/i.test(file));
  return `${name} ${version}\n\n${readFileSync(`${path}/${licence}`, "utf8").trim()}\n`;
});
writeFileSync(`${folder}/LICENSES.txt`, notices.join(`\n${"-".repeat(80)}\n\n`));
