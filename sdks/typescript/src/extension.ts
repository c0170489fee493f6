// Extensions that run in this process: `register(api)` functions and JavaScript files.

import { AsyncLocalStorage } from "node:async_hooks";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Agent } from "./agent.js";
import { promptParams, type SubmitOptions } from "./caller.js";
import type { Prompt } from "./content.js";
import { watcher } from "./events.js";
import { ConfigError } from "./generated/errors.js";
import { unions } from "./generated/shapes.js";
import type * as types from "./generated/types.js";
import { type HookFunction, registerHook } from "./hooks.js";
import type { Listener, Scope } from "./host.js";
import { registerTool, type Tool } from "./tool.js";

/** What an extension's `register` is given. */
export interface ExtensionApi<Config = unknown> {
  /** This extension's own settings. */
  readonly config: Config;
  /** The agent that loaded it. Use it from callbacks: `register` itself cannot call it. */
  readonly agent: Agent;
  /** Is asked about an event whose answer counts. */
  on<Name extends types.HookName>(event: Name, hook: HookFunction<Name>): void;
  /** Watches every event. */
  subscribe(listener: Listener): void;
  /** Watches the events of one type. */
  subscribe<Type extends types.Event["type"]>(
    type: Type,
    listener: (event: Extract<types.Event, { type: Type }>) => unknown,
  ): void;
  /** Stores a prompt in a session, as `Session.submit` does. */
  submit(sessionId: string, prompt: Prompt, options?: SubmitOptions): Promise<types.Receipt>;
  /** Adds a tool. */
  tool(tool: Tool): void;
  /** Adds `/name`, which turns the text after it into a prompt. */
  command(name: string, expand: (args: string) => string | Promise<string>, description?: string): void;
}

export type Register<Config = never> = (api: ExtensionApi<Config>) => unknown;

/** A `register` function or a file, alone or with its settings. */
export type ExtensionSource = Register<unknown> | string | types.Extension | { register: Register; config?: unknown };

export type Added = { [Key in keyof types.Registration]-?: NonNullable<types.Registration[Key]> };

/** Runs the extensions that belong in this process. The runtime starts the rest, which are returned as `programs`. */
export async function loadExtensions(sources: readonly ExtensionSource[], dir: string, agent: Agent, scope: Scope) {
  const added: Added = { hostTools: [], hooks: [], commands: [], watchers: [] };
  const programs: types.Extension[] = [];
  for (const source of sources) {
    const entry =
      typeof source === "string" ? { path: source } : typeof source === "function" ? { register: source } : source;
    const config = ("config" in entry ? entry.config : undefined) ?? {};
    if ("register" in entry) await register(entry.register, config, agent, scope, added);
    else if (/\.[cm]?js$/i.test(entry.path ?? "") && !("args" in entry && entry.args?.length)) {
      await register(await importRegister(resolve(dir, entry.path ?? "")), config, agent, scope, added);
    } else programs.push(entry);
  }
  return { added, programs };
}

export async function importRegister(path: string): Promise<Register> {
  const module = await import(pathToFileURL(path).href).catch((cause) => {
    throw new ConfigError(`cannot load the extension \`${path}\`: ${cause}`, { cause });
  });
  const found = module.register ?? module.default?.register ?? module.default;
  if (typeof found !== "function") throw new ConfigError(`the extension \`${path}\` must export \`register(api)\``);
  return found;
}

/** A listener that hears the events of one type. */
function only(type: string, listener: unknown): Listener {
  const known = [...(unions.Event?.members.keys() ?? [])];
  if (typeof listener !== "function" || !known.includes(type)) {
    const choices = `a function, alone or after one of ${known.join(", ")}`;
    throw new ConfigError(`\`subscribe\` takes ${choices}; for a guard, use on(event, hook)`);
  }
  return (event) => event.type === type && listener(event);
}

/** For each agent whose extension is being registered, tells the code that `register` runs from the rest. */
const registering = new WeakMap<Agent, AsyncLocalStorage<true>>();

/** An agent's calls wait for `register`, so one that it makes would wait for ever. */
export function refuseDuringRegister(agent: Agent): void {
  if (registering.get(agent)?.getStore()) {
    throw new ConfigError("`register` cannot call its own agent; call it from a tool, hook or command");
  }
}

async function register(extension: Register, config: unknown, agent: Agent, scope: Scope, added: Added) {
  let open = true;
  const add = <T>(list: T[], item: T) => {
    // A guard that was added late would be ignored, and must not seem to be in force.
    if (!open) throw new ConfigError("an extension can add things only until its `register` returns");
    list.push(item);
  };
  const api: ExtensionApi<never> = {
    config: config as never,
    agent,
    submit: (sessionId, prompt, options = {}) =>
      agent.client.sessionSubmit({ ...promptParams(sessionId, prompt, options), sessionId }, options),
    on: (event, hook) => add(added.hooks, registerHook(event, hook, scope)),
    subscribe: (first: Listener | string, second?: unknown) =>
      add(added.watchers, scope.sink(watcher(typeof first === "function" ? first : only(first, second)))),
    tool: (tool) => add(added.hostTools, registerTool(tool, scope)),
    command(name, expand, description) {
      const expander = async ({ args }: types.CommandExpandParams) => ({ prompt: await expand(args) });
      add(added.commands, { callback: scope.callback(name, expander), name, description });
    },
  };
  const inside = new AsyncLocalStorage<true>();
  registering.set(agent, inside);
  try {
    await inside.run(true, extension, api);
  } finally {
    open = false;
    inside.disable();
  }
}
