// Makes the workbench a static site, which a phone can install and use offline.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";

const [RUST, CREAM] = [
  [0x8f, 0x3f, 0x1c],
  [0xff, 0xfd, 0xf8],
];
const ICON_SIZES = [192, 512];
const PIPS = [
  [0, 0],
  [-0.14, -0.14],
  [-0.14, 0.14],
  [0.14, -0.14],
  [0.14, 0.14],
];

/** How far a point is outside the face of a die, which is small enough for a phone to cut the icon to a circle.
 * @param {number} x @param {number} y @returns {number} */
function outsideDie(x, y) {
  const [across, down] = [x * 0.966 + y * 0.259, y * 0.966 - x * 0.259];
  const beyond = (/** @type {number} */ along) => Math.max(Math.abs(along) - 0.2, 0);
  const inPips = PIPS.map(([left, top]) => 0.052 - Math.hypot(across - left, down - top));
  return Math.max(Math.hypot(beyond(across), beyond(down)) - 0.08, ...inPips);
}

/** @param {string} kind @param {Buffer} data @returns {Buffer} */
function chunk(kind, data) {
  const [length, body] = [Buffer.alloc(4), Buffer.concat([Buffer.from(kind), data])];
  length.writeUInt32BE(data.length);
  // gzip ends with the same checksum, backwards. Not every Node.js 20 has `crc32`.
  return Buffer.concat([length, body, gzipSync(body).subarray(-8, -4).reverse()]);
}

/** An iPhone takes no SVG for its home screen. @param {number} size @returns {Buffer} */
function icon(size) {
  const rows = [];
  for (let y = 0.5; y < size; y++) {
    rows.push(0);
    for (let x = 0.5; x < size; x++) {
      const cover = Math.min(Math.max(0.5 - outsideDie(x / size - 0.5, y / size - 0.5) * size, 0), 1);
      rows.push(...RUST.map((rust, channel) => Math.round(rust + (CREAM[channel] - rust) * cover)));
    }
  }
  const header = Buffer.from([0, 0, size >> 8, size & 255, 0, 0, size >> 8, size & 255, 8, 2, 0, 0, 0]);
  const chunks = [chunk("IHDR", header), chunk("IDAT", deflateSync(Buffer.from(rows))), chunk("IEND", Buffer.alloc(0))];
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks]);
}

const MANIFEST = {
  name: "tablescript",
  description: "Random tables, generators and gamebooks",
  start_url: "./",
  display: "standalone",
  background_color: "#f6f2ea",
  theme_color: "#8f3f1c",
  icons: ICON_SIZES.flatMap((size) =>
    ["any", "maskable"].map((purpose) => ({ src: `icon-${size}.png`, sizes: `${size}x${size}`, purpose })),
  ),
};

/** The page differs from the workbench only in its head. `welcome/site.ts` narrows its policy to the site's own files.
 * @param {string} folder @param {string} workbench */
export function writeSite(folder, workbench) {
  const worker = readFileSync(new URL("src/site/offline.js", import.meta.url), "utf8");
  const extras = {
    "manifest.json": JSON.stringify(MANIFEST),
    ...Object.fromEntries(ICON_SIZES.map((size) => [`icon-${size}.png`, icon(size)])),
  };
  const hash = createHash("sha256");
  for (const part of [workbench, worker, ...Object.values(extras)]) hash.update(part);
  const edition = hash.digest("hex").slice(0, 16);
  const page = workbench
    .replace("worker-src blob:; img-src data:", "worker-src blob: 'self'; img-src data: 'self'; manifest-src 'self'")
    .replace("<title>", `<meta name="edition" content="${edition}">\n<title>`);
  const settings = `const EDITION = "${edition}";\nconst EXTRAS = ${JSON.stringify(Object.keys(extras))};\n`;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries({ ...extras, "index.html": page, "offline.js": settings + worker }))
    writeFileSync(join(folder, name), content);
}
