// Makes requests on an agent's behalf: adds its options, and keeps callbacks for as long as they can be called.

import type { Agent, AgentRunOptions } from "./agent.js";
import { type Fields, isObject } from "./codec.js";
import type { Connection, Method } from "./connection.js";
import { idOf, type Prompt, toBlocks } from "./content.js";
import { Inbox } from "./events.js";
import { refuseDuringRegister } from "./extension.js";
import type { Call, RequestOptions } from "./generated/client.js";
import { ConfigError, errorFrom, OutputError } from "./generated/errors.js";
import { methods, structs } from "./generated/shapes.js";
import type { CallOptions, Event, Options, RunResult, Strategy } from "./generated/types.js";
import { type Host, type Listener, Scope } from "./host.js";
import { layer, prepare, type Settings, wireOptions, wireOverrides } from "./options.js";
import { parse } from "./schema.js";

/** What a prompt can be given: any per-call option, and these. */
export interface SubmitOptions<Output = unknown> extends CallOptions<Output>, RequestOptions {
  /** What to do if a run is active. Default: `enqueue`. */
  strategy?: Strategy | undefined;
  /** Repeating a key stores nothing and gives the first result. */
  idempotencyKey?: string | undefined;
}

/** What a call that waits for a run can be given. */
export interface WatchOptions extends RequestOptions {
  /** Gets each event of the run and of its subagents as it happens. If it throws, the call is cancelled. */
  onNotification?: Listener | undefined;
}

/** What `run` and `stream` can be given. */
export interface RunOptions<Output = unknown> extends SubmitOptions<Output>, WatchOptions {}

/** A run's events. The run begins with the loop. */
export interface RunStream<Output = unknown> extends AsyncGenerator<Event, RunResult<Output>> {
  /** What the run came to, once the loop has ended. */
  result?: RunResult<Output>;
}

/** The parameters of `session/run` and `session/submit`. */
export function promptParams(sessionId: string | undefined, prompt: Prompt, options: AgentRunOptions): Fields {
  if (!isObject(options as unknown)) throw new ConfigError("the options that follow a prompt must be an object");
  const { signal: _signal, onNotification: _listener, session, strategy, idempotencyKey, ...overrides } = options;
  if (sessionId && session) throw new ConfigError("`session` is for an agent's calls; a session runs its own prompts");
  return {
    sessionId: session ? idOf(session) : sessionId,
    strategy,
    idempotencyKey,
    ...(typeof prompt === "string" ? { prompt } : { content: toBlocks(prompt) }),
    overrides: Object.keys(overrides).length > 0 ? overrides : undefined,
  };
}

export class Caller {
  #settings: Promise<Settings> | undefined;

  constructor(
    private readonly agent: () => Agent,
    readonly host: Host,
    private readonly options: Options,
    private readonly parent: Caller | undefined,
  ) {}

  /** The agent's settings. Extensions load on first use, and once. */
  settings(): Promise<Settings> {
    refuseDuringRegister(this.agent());
    this.#settings ??= (async () => {
      const own = await prepare(this.options, this.agent(), this.host);
      if (this.parent) return layer(await this.parent.settings(), own);
      this.host.retain(own.scopes);
      return own;
    })();
    return this.#settings;
  }

  readonly call = (async (method: Method, given: Fields, { signal }: RequestOptions = {}) => {
    const ready = (options: unknown) => prepare(options as Options, this.agent(), this.host);
    const settings = await (given.options ? ready(given.options) : this.settings());
    const overrides = given.overrides ? await ready(given.overrides) : undefined;
    const [paramsType, resultType] = methods[method];
    const params = { ...given };
    const inherited = this.host.guest && Object.keys(settings.own).length === 0;
    const takesOptions = structs[paramsType]?.some(([name]) => name === "options");
    if (takesOptions && !inherited) params.options = wireOptions(settings, this.host.dir);
    if (overrides) params.overrides = wireOverrides(overrides, settings);
    const connection = this.host.connection();
    if (!resultType) return connection.notify(method, params);

    const scopes = [...settings.scopes, ...(overrides?.scopes ?? [])];
    const releases = [this.host.retain(scopes), connection.hold()];
    try {
      const result = (await connection.request(method, params, signal)) as Fields;
      // The agent's own scope comes first, and is kept for good.
      const passing = this.parent || given.options ? scopes : scopes.slice(1);
      this.#outlive(connection, method, { ...params, ...result }, passing);
      return result;
    } finally {
      for (const release of releases) release();
    }
  }) as unknown as Call;

  /** Keeps the callbacks of a prompt that outlives its request, being submitted or parked, until the session is idle. */
  #outlive(connection: Connection, method: Method, exchange: Fields, scopes: Scope[]): void {
    const { parked } = this.host;
    const { sessionId, stopReason, options } = exchange as { sessionId: string; stopReason?: string; options?: Fields };
    const goesOn = stopReason === "parked" || method === "session/submit";
    if (!goesOn && !stopReason && method !== "session/close" && method !== "session/delete") return;
    const held = parked.get(sessionId) ?? [];
    parked.delete(sessionId);
    if (goesOn && scopes.some((scope) => scope.targets.size > 0)) held.push(this.host.retain(scopes));
    const settle = (reason?: unknown) => {
      if (reason === "parked") parked.set(sessionId, [...(parked.get(sessionId) ?? []), ...held]);
      else for (const release of held) release();
    };
    if (held.length === 0) return;
    if (stopReason === "parked" || (!goesOn && !stopReason)) settle(stopReason);
    else
      connection
        .request("session/wait", { sessionId, options })
        .then((result) => settle((result as Fields).stopReason), settle);
  }

  /** Calls a method that gives a `RunResult`, and throws the run's error if it has one. */
  async run<Output>(method: Method, params: Fields, options: WatchOptions): Promise<RunResult<Output>> {
    if (options.onNotification) {
      const events = this.stream<Output>(method, params, options);
      for (;;) {
        const step = await events.next();
        if (step.done) return step.value;
      }
    }
    const result = (await this.call(method, params, { signal: options.signal })) as RunResult<Output>;
    if (result.error) throw errorFrom(result.error, result);
    if (result.output === undefined) return result;
    const schema = (params.overrides as Options | undefined)?.outputSchema ?? (await this.settings()).outputSchema;
    result.output = (await parse(schema, result.output).catch((cause) => {
      throw new OutputError(`the output does not fit \`outputSchema\`: ${cause.message}`, { result, cause });
    })) as Output;
    return result;
  }

  /** The same, yielding the root session's events on the way. Leaving early interrupts the run. */
  stream<Output>(method: Method, params: Fields, options: WatchOptions): RunStream<Output> {
    const keep = (result: RunResult<Output>) => (stream.result = result);
    const stream: RunStream<Output> = this.#events(method, params, options, keep);
    return stream;
  }

  async *#events<Output>(
    method: Method,
    params: Fields,
    { signal, onNotification }: WatchOptions,
    keep: (result: RunResult<Output>) => RunResult<Output>,
  ): AsyncGenerator<Event, RunResult<Output>> {
    signal?.throwIfAborted();
    const { inbox, subscription, unsubscribe } = this.#open();
    const controller = new AbortController();
    const cancel = () => {
      unsubscribe();
      controller.abort(signal?.reason);
    };
    signal?.addEventListener("abort", cancel);
    const result = this.run<Output>(method, { ...params, subscription }, { signal: controller.signal });
    let running = true;
    const end = () => {
      running = false;
      inbox.end();
    };
    const ended = result.then(end, end);
    try {
      for await (const events of inbox.batches()) {
        for (const event of events) {
          signal?.throwIfAborted();
          if (onNotification) await onNotification(event);
          if (!event.ancestry?.length) yield event;
        }
      }
      return keep(await result);
    } finally {
      signal?.removeEventListener("abort", cancel);
      if (running) cancel();
      else unsubscribe(false);
      await ended;
    }
  }

  /** Attaches to a session, and gives its events from then on. */
  async subscribe(params: Fields, { signal }: RequestOptions): Promise<AsyncIterable<Event>> {
    const { scopes } = await this.settings();
    const connection = this.host.connection();
    const { inbox, subscription, unsubscribe } = this.#open(scopes);
    const fail = (error: Error) => inbox.end(error);
    const abort = () => {
      inbox.end(signal?.reason);
      unsubscribe();
    };
    const detach = () => {
      connection.onFailure.delete(fail);
      signal?.removeEventListener("abort", abort);
      unsubscribe();
    };
    connection.onFailure.add(fail);
    signal?.addEventListener("abort", abort);
    await this.call("session/subscribe" as Method, { ...params, subscription }, { signal }).catch((error) => {
      detach();
      throw error;
    });
    return (async function* () {
      const release = connection.hold();
      try {
        for await (const events of inbox.batches()) yield* events;
      } finally {
        release();
        detach();
      }
    })();
  }

  #open(scopes: Scope[] = []) {
    const inbox = new Inbox();
    const scope = new Scope();
    const subscription = scope.sink(inbox.sink);
    let release: (() => void) | undefined = this.host.retain([scope, ...scopes]);
    const unsubscribe = (tellRuntime = true) => {
      if (release && tellRuntime) this.host.current?.notify("event/unsubscribe", { subscription });
      release?.();
      release = undefined;
    };
    return { inbox, subscription, unsubscribe };
  }
}
