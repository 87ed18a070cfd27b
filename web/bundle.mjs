// Puts each page's script, style and engine into one HTML file in dist/, and the workbench as a site in site/.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { brotliCompressSync } from "node:zlib";
import { buildSync } from "esbuild";

// Like every other path here, these are from the working folder.
const { forOldSafari, SAFARI_OPTIONS } = await import(pathToFileURL("safari.mjs").href);
const { writeSite } = await import(pathToFileURL("site.mjs").href);

/** @param {string} entry @param {import("esbuild").BuildOptions} more @returns {string} */
function bundled(entry, more = {}) {
  const loader = { ".md": "text", ".tbl": "text" };
  const options = { entryPoints: [entry], bundle: true, minify: true, write: false, loader, ...SAFARI_OPTIONS };
  const logOverride = { ...SAFARI_OPTIONS.logOverride, "empty-import-meta": "silent" };
  return forOldSafari(entry, buildSync({ ...options, logOverride, ...more }).outputFiles[0].text);
}

/** @param {string} name @param {Record<string, string>} data @returns {string} */
function page(name, data) {
  const worker = bundled("src/engine/worker.ts", { alias: { bindings: `./generated/${name}/engine.js` } });
  const script = bundled(`src/${name}/main.ts`, { define: { WORKER_SOURCE: JSON.stringify(worker) } });
  const hash = createHash("sha256").update(script).digest("base64");
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${hash}' 'wasm-unsafe-eval'`,
    "style-src 'unsafe-inline'",
    "worker-src blob:",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  // Browsers can unpack gzip themselves, but it would leave a shared page almost no room for tables.
  const engine = brotliCompressSync(readFileSync(`generated/${name}/engine_bg.wasm`)).toString("base64");
  const blocks = Object.entries({ ...data, engine: JSON.stringify(engine) });
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>tablescript</title>
<link rel="icon" href="data:,">
<style>${bundled(`src/${name}/style.css`)}${bundled("src/ui/reading.css")}</style>
</head>
<body>
<noscript>This page needs JavaScript to roll.</noscript>
${readFileSync(`src/${name}/body.html`, "utf8")}
${blocks.map(([id, json]) => `<script type="application/json" id="${id}">${json}</script>`).join("\n")}
<script>${script}</script>
</body>
</html>
`;
  writeFileSync(`dist/${name}.html`, html);
  return html;
}

const share = page("share", { contents: '"CONTENTS"' });
const workbench = page("workbench", { template: JSON.stringify(share).replaceAll("<", "\\u003c") });
writeSite("site", workbench);
