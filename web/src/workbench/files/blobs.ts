// Reading many files. The browser takes longer over each read than over its bytes, so a batch is read as one.

/** So many are worth reading together. */
export const BATCH = 200;

export async function bytesOf(blob: Blob): Promise<Uint8Array> {
  return new Uint8Array(await blob.arrayBuffer());
}

/** It gives null if any has changed or cannot be read, and then they must be read one by one. */
export async function bytesOfAll(blobs: Blob[]): Promise<Uint8Array[] | null> {
  const whole = await bytesOf(new Blob(blobs)).catch(() => null);
  if (whole?.length !== blobs.reduce((sum, { size }) => sum + size, 0)) return null;
  let end = 0;
  return blobs.map(({ size }) => {
    end += size;
    return whole.slice(end - size, end);
  });
}
