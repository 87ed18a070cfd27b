// Keeps the pages within what Safari 16.0 understands. No older one lets a page with a strict policy run WebAssembly.

/** Newer syntax is rewritten, but for a regular expression, which would only fail later. */
export const SAFARI_OPTIONS = {
  target: ["es2022", "safari16.0"],
  logOverride: { "unsupported-regexp": "error" },
  // esbuild would refuse `\p{L}`, which Safari has had since 11.3.
  supported: { "regexp-unicode-property-escapes": true },
};

/** What esbuild lets through, such as a pattern that is built from a string. */
const TOO_NEW = {
  script: [
    [/\(\?<[=!]/, "a lookbehind"],
    [/\(\?(?:[ims]+|[ims]*-[ims]+):/, "a modifier in a pattern"],
    [/\b(?:De)?[cC]ompressionStream\b|\.(?:showPopover|checkVisibility|canParse)\(/, "a newer interface"],
  ],
  style: [[/\b(?:light-dark|color-mix)\(|@(?:scope|starting-style)\b|\bsubgrid\b/, "newer CSS"]],
};

const COLOUR = String.raw`((?:[^(),]|\([^()]*\))+)`;
const LIGHT_DARK = new RegExp(String.raw`light-dark\(${COLOUR},${COLOUR}\)`, "g");
/** A variable that is `initial` gives its fallback, and one that is blank gives nothing. */
const SCHEMES =
  ":root{--if-light:initial;--if-dark: }@media(prefers-color-scheme:dark){:root{--if-light: ;--if-dark:initial}}";

/** @param {string} css @returns {string} */
function withoutLightDark(css) {
  const plain = css.replace(LIGHT_DARK, "var(--if-light,$1) var(--if-dark,$2)");
  return plain === css ? css : plain + SCHEMES;
}

/** Gives what was bundled from `entry`, or fails. @param {string} entry @param {string} bundled @returns {string} */
export function forOldSafari(entry, bundled) {
  const isStyle = entry.endsWith(".css");
  const text = isStyle ? withoutLightDark(bundled) : bundled;
  for (const [pattern, what] of isStyle ? TOO_NEW.style : TOO_NEW.script) {
    const at = text.search(pattern);
    const near = text.slice(Math.max(at - 40, 0), at + 60);
    if (at >= 0) throw new Error(`${entry} brings in ${what}, which Safari 16.0 lacks. Write it another way: ${near}`);
  }
  return text;
}
