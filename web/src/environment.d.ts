/** The worker's whole script, put in by `bundle.mjs`. */
declare const WORKER_SOURCE: string;

declare module "*.md" {
  const text: string;
  export default text;
}

declare module "*.tbl" {
  const text: string;
  export default text;
}

declare module "brotli/decompress" {
  export function decompress(packed: Uint8Array): Uint8Array<ArrayBuffer>;
}
