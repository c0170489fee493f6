// Guards: hooks and `onPermission`.

import { isObject, snakeCase } from "./codec.js";
import { ConfigError } from "./generated/errors.js";
import { unions } from "./generated/shapes.js";
import type * as types from "./generated/types.js";
import type { Scope } from "./host.js";
import { type CallbackContext, contextOf } from "./tool.js";

// biome-ignore lint/suspicious/noConfusingVoidType: a guard with no `return` has no objection.
type Answer<T> = T | undefined | void | Promise<T | undefined | void>;

/** Asked about an event. A string is the answer's `text`; nothing means no objection; an exception denies. */
export type HookFunction<Name extends types.HookName = types.HookName> = (
  event: Extract<types.HookEvent, { type: Name }>,
  context: CallbackContext,
) => Answer<types.Decision | types.HookAnswer | string>;

/** Hooks by event name. */
export type HookMap = { [Name in types.HookName]?: HookFunction<Name> | readonly HookFunction<Name>[] | undefined };

/** Asked about a call. Nothing keeps the default; an exception denies. */
export type PermissionFunction = (request: types.PermissionRequest, context: CallbackContext) => Answer<types.Decision>;

export function registerHook(
  event: types.HookName,
  hook: (event: never, context: CallbackContext) => unknown,
  scope: Scope,
): types.Hook {
  if (typeof hook !== "function") throw new ConfigError(`the \`${event}\` hook must be a function`);
  const callback = scope.callback(event, async (params: types.HookCallParams, signal) => {
    const answer = (await hook(params.event as never, contextOf(signal, {}))) ?? {};
    if (typeof answer === "string") return { text: answer };
    return isObject(answer) && !("type" in answer) ? answer : { decision: decision(answer) };
  });
  return { callback, event: snakeCase(event) as types.HookName };
}

export function registerPermission(ask: PermissionFunction, scope: Scope): string {
  if (typeof ask !== "function") throw new ConfigError("`onPermission` must be a function");
  return scope.callback("on_permission", async ({ request }: types.PermissionRequestParams, signal) => {
    const answer = (await ask(request, contextOf(signal, {}))) ?? undefined;
    return answer === undefined ? {} : { decision: decision(answer) };
  });
}

/** Throws on an answer such as `false`, which must not pass for "no objection". */
function decision(answer: unknown): unknown {
  if (isObject(answer) && unions.Decision?.members.has(answer.type as string)) return answer;
  throw new TypeError(`a guard returned ${JSON.stringify(answer)}; return Allow(), Deny(reason), Park() or nothing`);
}
