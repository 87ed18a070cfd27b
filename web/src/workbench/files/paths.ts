// What a file's path says of it.

/** The engine knows a vault by this, which is only ever an empty stand-in. */
const VAULT_MARK = ".obsidian/app.json";

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function freePath(path: string, isTaken: (path: string) => boolean): string {
  let free = path;
  for (let copy = 2; isTaken(free); copy++) free = path.replace(/(\.[^./]*)?$/, ` ${copy}$1`);
  return free;
}

/** `Inn.md` with the note `mine` is `Inn (mine).md`. */
export function withNote(path: string, note: string): string {
  return path.replace(/(\.[^./]*)?$/, ` (${note})$1`);
}

export function isHidden(path: string): boolean {
  return /(^|\/)\./.test(path);
}

export function isVaultMark(path: string): boolean {
  return `/${path}`.endsWith(`/${VAULT_MARK}`);
}

/** Of a folder that is not looked into, all that matters is whether it marks a vault. Any other path gives null. */
export function insteadOfSkipped(path: string): string[] | null {
  const found = /(^|\/)(\.[^/]*|node_modules)(\/|$)/.exec(path);
  if (!found) return null;
  return found[2] === ".obsidian" ? [path.slice(0, found.index) + found[1] + VAULT_MARK] : [];
}
