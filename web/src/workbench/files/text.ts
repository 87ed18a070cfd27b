// A file's bytes as text to edit, and back, so that an edit changes nothing else. The editor must not wait for an engine,
// so this does what `Encoding` does there.

type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

/** Its byte order mark and line ends are still in `text`. */
interface Raw {
  text: string;
  encoding: Encoding;
}

const MARK = "\ufeff";

export function encoded(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

export function isSame(left: Uint8Array | undefined, right: Uint8Array | undefined): boolean {
  if (left === right) return true;
  if (!left || left.length !== right?.length) return false;
  for (let at = 0; at < left.length; at++) if (left[at] !== right[at]) return false;
  return true;
}

/** Tells one version of a file from another, and is the same on the next visit. No save relies on it. */
export function digest(bytes: Uint8Array): string {
  let [first, second] = [0x811c9dc5, bytes.length];
  for (let at = 0; at < bytes.length; at++) {
    first = Math.imul(first ^ (bytes[at] ?? 0), 0x01000193);
    second = (Math.imul(second, 31) + (first >>> 8)) | 0;
  }
  return `${first >>> 0}.${second >>> 0}`;
}

function read(bytes: Uint8Array): Raw | null {
  const start = bytes.slice(0, 2).join();
  const marked: Encoding | null = start === "255,254" ? "utf-16le" : start === "254,255" ? "utf-16be" : null;
  for (const encoding of marked ? [marked] : (["utf-8", "windows-1252"] as const)) {
    try {
      const text = new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
      return text.includes("\0") ? null : { text, encoding };
    } catch {}
  }
  return null;
}

/** Its lines end in `\n`. A workbook has none. */
export function textOf(bytes: Uint8Array): string | null {
  const text = read(bytes)?.text;
  return text === undefined ? null : text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

/** Each line ends as the one that it keeps or replaces did, or else as the first line of `old` does. */
function withLineEndsOf(old: string, text: string): string {
  if (!old.includes("\r")) return text;
  const [before, ends, after] = [old.split(/\r\n?|\n/), old.match(/\r\n?|\n/g) ?? [], text.split("\n")];
  let sameAtEnd = 0;
  while (sameAtEnd < after.length && before.at(-1 - sameAtEnd) === after.at(-1 - sameAtEnd)) sameAtEnd++;
  const endOf = (line: number): string | undefined =>
    ends[line < after.length - sameAtEnd ? line : line + before.length - after.length] ?? ends[0];
  return after.map((words, line) => (line === after.length - 1 ? words : words + endOf(line))).join("");
}

type Spelling = (letter: string, line: string) => string;

function inWindows1252(text: string, spell?: Spelling): Uint8Array | null {
  const letters = new TextDecoder("windows-1252").decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
  const spellOut = (line: string): string =>
    line.replace(/\P{ASCII}/gu, (letter) => (letters.includes(letter) || !spell ? letter : spell(letter, line)));
  const bytes = Array.from(text.replace(/.+/g, spellOut), (letter) => letters.indexOf(letter));
  return bytes.includes(-1) ? null : Uint8Array.from(bytes);
}

/**
 * Text that Windows-1252 cannot hold becomes UTF-8, with a mark by which other programs will know it, unless there is a
 * way to `spell` the letters that it lacks.
 */
export function rewritten(old: Uint8Array, edited: string, spell?: Spelling): Uint8Array {
  const { text: before, encoding } = read(old) ?? { text: "", encoding: "utf-8" };
  const mark = before.startsWith(MARK) ? MARK : "";
  const text = mark + withLineEndsOf(before.slice(mark.length), edited);
  if (encoding === "utf-8") return encoded(text);
  if (encoding === "windows-1252") return inWindows1252(text, spell) ?? encoded(MARK + text);
  const units = new DataView(new ArrayBuffer(2 * text.length));
  for (let at = 0; at < text.length; at++) units.setUint16(2 * at, text.charCodeAt(at), encoding === "utf-16le");
  return new Uint8Array(units.buffer);
}
