// The page's handle on an engine in a worker. Stopping one starts another, with the same files.

import { decompress } from "brotli/decompress";
import { embedded } from "../ui/dom";
import type { Answer, Fields, FromWorker, Op, Reply, ToWorker } from "./protocol";
import { Stopped } from "./stopped";

type Loading = Omit<Fields<"load">, "seed">;

interface Waiting {
  resolve: (value: never) => void;
  reject: (reason: Error) => void;
}

export async function compileEngine(): Promise<WebAssembly.Module> {
  const letters = atob(embedded<string>("engine"));
  const packed = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) packed[at] = letters.charCodeAt(at);
  return WebAssembly.compile(decompress(packed));
}

export function freshSeed(): string {
  return String(crypto.getRandomValues(new Uint32Array(1))[0]);
}

export class Engine {
  /** Hears when work begins, and when it has all ended. */
  onBusy: (isBusy: boolean) => void = () => {};
  /** Hears that it has been stopped, and so remembers no earlier result. */
  onStop = (): void => {};
  private readonly script = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
  private readonly files = new Map<string, Uint8Array>();
  private readonly twins: Engine[] = [];
  private worker: Worker | undefined;
  private waiting: Waiting[] = [];
  private loaded: Loading | undefined;
  private only: string | null = null;

  constructor(private readonly module: WebAssembly.Module) {}

  put(files: [string, Uint8Array | null][]): void {
    for (const [path, bytes] of files) {
      if (bytes) this.files.set(path, bytes);
      else this.files.delete(path);
    }
    this.send(files);
    for (const twin of this.twins) twin.put(files);
  }

  /** Another engine, which has this one's files now and as they change. It costs nothing until it is asked something. */
  twin(): Engine {
    const twin = new Engine(this.module);
    twin.put([...this.files]);
    this.twins.push(twin);
    return twin;
  }

  /** It starts afresh with just this file or, given none, with them all again. */
  confine(only: string | null): void {
    if (only === this.only) return;
    [this.only, this.loaded] = [only, undefined];
    this.stop();
  }

  /** Reads what has changed, and gives the warnings. */
  load(loading: Loading): Promise<string[]> {
    const warnings = this.ask("load", { ...loading, seed: freshSeed() });
    this.loaded = loading;
    return warnings;
  }

  /** Whatever is asked next will fail if this does. */
  loadAs(other: Engine): void {
    this.confine(other.only);
    if (other.loaded) this.load(other.loaded).catch(() => {});
  }

  isBusy(): boolean {
    return this.waiting.length > 0;
  }

  ask<Asked extends Op>(op: Asked, fields: Fields<Asked>): Promise<Answer<Asked>> {
    const worker = this.worker ?? this.start();
    return new Promise((resolve, reject) => {
      if (this.waiting.push({ resolve, reject }) === 1) this.onBusy(true);
      worker.postMessage({ request: JSON.stringify({ op, ...fields }) } satisfies ToWorker);
    });
  }

  stop(reason: Error = new Stopped("Stopped.")): void {
    this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.waiting.splice(0)) reject(reason);
    this.onBusy(false);
    this.onStop();
  }

  private start(): Worker {
    const worker = new Worker(this.script);
    this.worker = worker;
    worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => {
      if (worker === this.worker) this.receive(data);
    };
    worker.onerror = (): void => this.stop(new Error("This browser could not start the engine."));
    worker.postMessage({ module: this.module } satisfies ToWorker);
    this.send([...this.files]);
    this.loadAs(this);
    return worker;
  }

  private send(all: [string, Uint8Array | null][]): void {
    // An empty file has no names, and keeps the engine's folder from being empty.
    const files = all.filter(([path, bytes]) => this.only === null || path === this.only || bytes?.length === 0);
    this.worker?.postMessage({ files } satisfies ToWorker);
  }

  private receive(message: FromWorker): void {
    if ("crash" in message) {
      this.stop(new Error(message.crash));
      return;
    }
    const reply: Reply = JSON.parse(message.reply);
    const asker = this.waiting.shift();
    if (this.waiting.length === 0) this.onBusy(false);
    if (reply.op === "error") asker?.reject(new Error(reply.value));
    else asker?.resolve(reply.value as never);
  }
}
