// What an agent and its views share: one runtime, started on demand, and the callbacks that it may call.

import type { Fields } from "./codec.js";
import type { Connection, Method } from "./connection.js";
import { CallbackError, RuntimeExited } from "./generated/errors.js";
import type { Event, EventDeliverParams } from "./generated/types.js";
import { type Launch, type Link, start } from "./process.js";

/** A function that the runtime calls, with a method's parameters, for its result. */
export type Callback = (params: never, signal: () => AbortSignal, method: Method) => unknown;
/** Takes a subscription's batch, and calls `taken` once user code has had it. */
export type Sink = (batch: EventDeliverParams, taken: () => void) => void;
/** Watches events. A promise that it returns is awaited before the next event. */
export type Listener = (event: Event) => unknown;

let lastId = 0;

/** The callbacks, by name, and the subscriptions, by number, that one set of options refers to. */
export class Scope {
  readonly targets = new Map<string | number, Callback | Sink>();

  callback(label: string, callback: Callback): string {
    const name = `${label}#${++lastId}`;
    this.targets.set(name, callback);
    return name;
  }

  sink(sink: Sink): number {
    this.targets.set(++lastId, sink);
    return lastId;
  }
}

export class Host {
  readonly #connect: () => Link;
  readonly #targets: Scope["targets"] = new Map();
  readonly #holders = new WeakMap<Scope, number>();
  /** What lets go of the callbacks of each session's parked runs. */
  readonly parked = new Map<string, (() => void)[]>();
  /** Where relative paths start: the current directory when the agent was made. */
  readonly dir = process.cwd();
  #link: Link | undefined;
  closed = false;

  /** Whether the runtime started this program, and so already has the agent's options. */
  readonly guest: boolean;

  constructor(launch: Launch | (() => Link)) {
    this.guest = typeof launch === "function";
    this.#connect = typeof launch === "function" ? launch : () => start(launch, this.handle);
  }

  /** The last connection, live or not. */
  get current(): Connection | undefined {
    return this.#link?.connection;
  }

  /** The connection to a live runtime. If the last one died, this starts another. */
  connection(): Connection {
    if (this.closed) throw new RuntimeExited("the agent is closed; make a new one");
    if (!this.#link || this.#link.connection.failure) this.#link = this.#connect();
    return this.#link.connection;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.#link?.stop();
  }

  /** Lets the runtime call these scopes until the returned function is called. */
  retain(scopes: Scope[]): () => void {
    const count = (change: number) => {
      for (const scope of scopes) {
        const holders = (this.#holders.get(scope) ?? 0) + change;
        this.#holders.set(scope, holders);
        for (const [key, target] of scope.targets) {
          if (holders > 0) this.#targets.set(key, target);
          else this.#targets.delete(key);
        }
      }
    };
    count(1);
    return () => count(-1);
  }

  /** Routes a message from the runtime. */
  readonly handle = (method: Method, params: Fields, signal: () => AbortSignal, from: Connection): unknown => {
    if (method === "event/deliver") {
      const batch = params as unknown as EventDeliverParams;
      const taken = () => batch.ack && from.notify("event/ack", { subscription: batch.subscription });
      const sink = this.#targets.get(batch.subscription) as Sink | undefined;
      return sink ? sink(batch, taken) : taken();
    }
    const callback = this.#targets.get((params.callback as string | undefined) ?? method) as Callback | undefined;
    if (!callback) throw new CallbackError(`the callback \`${params.callback ?? method}\` is not in this program`);
    return callback(params as never, signal, method);
  };
}
