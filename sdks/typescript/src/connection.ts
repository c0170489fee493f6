// JSON-RPC over a pair of streams: framing, correlation and cancellation, in both directions.

import type { Readable } from "node:stream";
import { decode, encode, type Fields, toLine } from "./codec.js";
import { errorFrom, InternalError, MethodNotFound } from "./generated/errors.js";
import { errorCodes, methods, structs } from "./generated/shapes.js";
import type { ErrorInfo } from "./generated/types.js";

/** How long a cancelled request may take to end before its caller is let go anyway. */
const CANCEL_GRACE_MS = 2000;

export type Method = keyof typeof methods;

/** What a connection needs from its owner. */
export interface Peer {
  write(line: string): void;
  /** Answers a request, or takes a notification, from the runtime. */
  handle(method: Method, params: Fields, signal: () => AbortSignal, from: Connection): unknown;
  /** Says whether anything is waiting for the runtime. */
  setBusy(busy: boolean): void;
}

interface Envelope {
  id?: number;
  method?: string;
  params?: Fields;
  result?: unknown;
  error?: { code: number; message: string; data?: Fields };
}

export class Connection {
  /** Why the connection ended, once it has. */
  failure: Error | undefined;
  /** Called when it ends. */
  readonly onFailure = new Set<(error: Error) => void>();
  readonly #peer: Peer;
  readonly #waiting = new Map<number, { resolve(result: unknown): void; reject(error: unknown): void }>();
  readonly #serving = new Map<number, AbortController>();
  #nextId = 0;
  #holds = 0;

  constructor(input: Readable, peer: Peer) {
    this.#peer = peer;
    // Only the new chunk is searched, and the pieces are joined once, so a long line costs linear time.
    let pieces: Buffer[] = [];
    input.on("data", (chunk: Buffer) => {
      let start = 0;
      for (let end = chunk.indexOf(10); end >= 0; start = end + 1, end = chunk.indexOf(10, start)) {
        const last = chunk.subarray(start, end);
        const line = pieces.length > 0 ? Buffer.concat([...pieces, last]) : last;
        pieces = [];
        this.#receive(line);
      }
      if (start < chunk.length) pieces.push(chunk.subarray(start));
    });
  }

  /** Keeps Node alive until the returned function is called. */
  hold(): () => void {
    if (this.#holds++ === 0) this.#peer.setBusy(true);
    return () => {
      if (--this.#holds === 0) this.#peer.setBusy(false);
    };
  }

  notify(method: Method, params: unknown): void {
    this.#send({ method, params: encode(params, methods[method][0]) });
  }

  /** Sends a request. After an abort it still waits for the response, so that the next call finds things settled. */
  async request(method: Method, params: unknown, signal?: AbortSignal): Promise<unknown> {
    if (this.failure) throw this.failure;
    signal?.throwIfAborted();
    const id = this.#nextId++;
    this.#send({ id, method, params: encode(params, methods[method][0]) });
    let grace: NodeJS.Timeout | undefined;
    const cancel = () => {
      this.notify("request/cancel", { id });
      grace = setTimeout(() => this.#waiting.get(id)?.reject(signal?.reason), CANCEL_GRACE_MS);
    };
    signal?.addEventListener("abort", cancel);
    try {
      const result = await new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
      return decode(result, methods[method][1]);
    } finally {
      this.#waiting.delete(id);
      clearTimeout(grace);
      signal?.removeEventListener("abort", cancel);
      signal?.throwIfAborted();
    }
  }

  /** Ends the connection: waiting calls fail, and running callbacks are cancelled. */
  fail(error: Error): void {
    if (this.failure) return;
    this.failure = error;
    for (const { reject } of this.#waiting.values()) reject(error);
    for (const controller of this.#serving.values()) controller.abort(error);
    for (const listener of this.onFailure) listener(error);
  }

  #send(message: Fields): void {
    if (!this.failure) this.#peer.write(toLine({ jsonrpc: "2.0", ...message }));
  }

  #receive(line: Buffer): void {
    if (this.failure) return;
    try {
      const { id, method, params = {}, result, error }: Envelope = JSON.parse(line.toString());
      if (method === undefined) {
        const waiting = this.#waiting.get(id as number);
        if (error) waiting?.reject(errorFrom(errorInfo(error)));
        else waiting?.resolve(result);
      } else if (id !== undefined) void this.#serve(id, method as Method, params);
      else if (method === "request/cancel") this.#cancel(params.id as number);
      else if (method === "event/deliver") this.#dispatch(method, params, new AbortController());
    } catch (cause) {
      const start = line.toString("utf8", 0, 200);
      this.fail(new InternalError(`the runtime wrote a line that is not the snaffle protocol: ${start}`, { cause }));
    }
  }

  #dispatch(method: Method, params: Fields, controller: AbortController): unknown {
    if (!Object.hasOwn(methods, method)) throw new MethodNotFound(`this SDK has no method \`${method}\`; upgrade it`);
    // Node makes a signal when it is first read, and few callbacks read theirs.
    return this.#peer.handle(method, decode(params, methods[method][0]) as Fields, () => controller.signal, this);
  }

  async #serve(id: number, method: Method, params: Fields): Promise<void> {
    const controller = new AbortController();
    this.#serving.set(id, controller);
    try {
      const result = await this.#dispatch(method, params, controller);
      if (this.#serving.has(id)) this.#send({ id, result: encode(result, methods[method][1]) });
      this.#serving.delete(id);
    } catch (error) {
      const message = error instanceof Error ? error.message : String(error);
      this.#refuse(id, Object.hasOwn(methods, method) ? "CallbackError" : "MethodNotFound", message);
    }
  }

  /** Answers at once, so that a callback that ignores its signal holds nothing up. */
  #cancel(id: number): void {
    const controller = this.#serving.get(id);
    this.#refuse(id, "Cancelled", "the call was cancelled");
    controller?.abort();
  }

  #refuse(id: number, code: keyof typeof errorCodes, message: string): void {
    if (this.#serving.delete(id))
      this.#send({ id, error: { code: errorCodes[code], message, data: { code, message } } });
  }
}

function errorInfo({ code, message, data }: NonNullable<Envelope["error"]>): ErrorInfo {
  const name = Object.entries(errorCodes).find(([, number]) => number === code)?.[0] ?? "InternalError";
  const info = decode({ code: name, message, ...data }, "ErrorInfo") as ErrorInfo;
  // The runtime suggests an option by its name on the wire.
  const meant = structs.Options?.find(([wire, own]) => wire !== own && info.message.endsWith(`mean \`${wire}\`?`));
  return meant ? { ...info, message: `${info.message} Here it is \`${meant[1]}\`.` } : info;
}
