// Turns the options that are functions, types and objects into their form on the wire.

import type { Agent } from "./agent.js";
import { type Fields, isObject } from "./codec.js";
import { type Added, type ExtensionSource, loadExtensions } from "./extension.js";
import { ConfigError } from "./generated/errors.js";
import { type Store, storeCallback } from "./generated/store.js";
import type * as types from "./generated/types.js";
import { type HookMap, type PermissionFunction, registerHook, registerPermission } from "./hooks.js";
import { type Host, Scope } from "./host.js";
import { type Schema, toJsonSchema } from "./schema.js";
import { registerTool, type Tool } from "./tool.js";

/** The options that programs give in a form of their own. */
export interface NativeOptions<Output = unknown> {
  tools: readonly (string | Tool)[];
  onPermission: PermissionFunction;
  outputSchema: Schema<Output>;
  hooks: HookMap;
  extensions: readonly ExtensionSource[];
  store: "file" | "memory" | Store;
  script: readonly ScriptStep[];
  config: string | false;
}

/** A scripted reply: text, a tool call, a list of those, or a reply in full. */
export type ScriptStep = string | types.ScriptCall | readonly (string | types.ScriptCall)[] | types.ScriptReply;

/** Options that are ready to send. */
export interface Settings {
  /** The options, without what extensions add. */
  own: Fields;
  /** What this process's extensions add. */
  added?: Added | undefined;
  scopes: Scope[];
  outputSchema?: Schema | undefined;
}

/** The runtime tells stores apart by their callbacks' names, so one store keeps one name. */
const storeScopes = new WeakMap<Store, Scope>();

export async function prepare(options: types.Options, agent: Agent, host: Host): Promise<Settings> {
  const { tools, onPermission, outputSchema, hooks, extensions, store, script, config, ...plain } = options;
  const scope = new Scope();
  const own: Fields = Object.fromEntries(Object.entries(plain).filter(([, value]) => value !== undefined));
  for (const [name, list] of Object.entries({ tools, extensions, script })) {
    if (list && !Array.isArray(list)) throw new ConfigError(`\`${name}\` must be an array`);
  }
  if (tools) {
    own.tools = tools.filter((tool) => typeof tool === "string");
    own.hostTools = tools.flatMap((tool) => (typeof tool === "string" ? [] : [registerTool(tool, scope)]));
  }
  if (hooks) {
    own.hooks = Object.entries(hooks).flatMap(([event, list = []]) =>
      [list].flat().map((hook) => registerHook(event as types.HookName, hook, scope)),
    );
  }
  if (onPermission !== undefined) own.onPermission = registerPermission(onPermission, scope);
  if (outputSchema) own.outputSchema = toJsonSchema(outputSchema);
  if (script) own.script = script.map(toReply);
  if (config !== undefined)
    Object.assign(own, config === false ? { config: undefined, isolated: true } : { config, isolated: undefined });
  if (typeof store === "string") Object.assign(own, { store, storeCallback: undefined });
  else if (store) Object.assign(own, { store: "host", storeCallback: nameStore(store, host) });
  const loaded = extensions && (await loadExtensions(extensions, host.dir, agent, scope));
  if (loaded) own.extensions = loaded.programs;
  return { own, added: loaded?.added, scopes: [scope], outputSchema };
}

function toReply(step: ScriptStep): unknown {
  if (isObject(step) && !("name" in step)) return step;
  const parts = [step].flat();
  const text = parts.filter((part) => typeof part === "string");
  return {
    text: text.length > 0 ? text.join("") : undefined,
    // A `ToolCall` block has a type, which a scripted call does not.
    toolCalls: parts.flatMap((part) => (typeof part === "string" ? [] : [{ ...part, type: undefined }])),
  };
}

/** A store is never let go, because the runtime also calls it between requests, to give up a lease. */
function nameStore(store: Store, host: Host): string {
  const scope = storeScopes.get(store) ?? new Scope();
  storeScopes.set(store, scope);
  const [name = scope.callback("store", storeCallback(store))] = scope.targets.keys();
  host.retain([scope]);
  return name as string;
}

/** `base`, with each option that `top` has replaced. */
export function layer(base: Settings, top: Settings): Settings {
  return {
    own: { ...startingPoint(base.own, top.own), ...top.own },
    added: top.added ?? base.added,
    scopes: [...base.scopes, ...top.scopes],
    outputSchema: top.outputSchema ?? base.outputSchema,
  };
}

/** What a copy starts from. A key must not follow a change of provider, and only the runtime can tell one. */
function startingPoint(options: Fields, changes: Fields): Fields {
  const { model, provider, apiKey, baseUrl, headers, copiedFrom = [], ...rest } = options;
  if ((changes.model ?? changes.provider) === undefined || (apiKey ?? baseUrl ?? headers) === undefined) return options;
  return { ...rest, copiedFrom: [...(copiedFrom as Fields[]), { model, provider, apiKey, baseUrl, headers }] };
}

/** An agent's `options`. */
export function wireOptions({ own, added }: Settings, callerDir: string): Fields {
  const wire: Fields = { ...own, callerDir };
  for (const [key, more] of Object.entries(added ?? {})) {
    if (more.length > 0) wire[key] = [...((own[key] as unknown[] | undefined) ?? []), ...more];
  }
  return wire;
}

/** A call's `overrides`. Its tools replace the agent's own, but never an extension's. */
export function wireOverrides({ own }: Settings, { added }: Settings): Fields {
  return own.hostTools && added ? { ...own, hostTools: [...(own.hostTools as unknown[]), ...added.hostTools] } : own;
}
