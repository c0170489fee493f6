// Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
// Session stores of your own.

import type { Callback } from "../host.js";
import type * as types from "./types.js";

type Awaitable<T> = T | Promise<T>;

/** Where sessions are kept. `checkStore` tests an implementation. */
export interface Store {
  /**
   * Adds a session with no entries to the client's store, unless its id is taken.
   * Result: False if the id is taken.
   */
  create(info: types.SessionInfo): Awaitable<boolean>;
  /**
   * Reads a catalogue row.
   * Result: Absent if there is no such session.
   */
  get(sessionId: string): Awaitable<types.SessionInfo | undefined>;
  /** Replaces the catalogue row of a session that exists. */
  update(info: types.SessionInfo): Awaitable<void>;
  /**
   * Reads catalogue rows, by `updated_at` and then `id`, both descending.
   * Result: The rows.
   */
  list(offset: number, limit: number): Awaitable<types.SessionInfo[]>;
  /** Removes a session's row, entries and lease, if it has any. */
  delete(sessionId: string): Awaitable<void>;
  /**
   * Adds entries, all or none, only if the session exists and holds exactly `after`. They must be durable before the
   * answer.
   * Result: False if it holds another number.
   */
  append(sessionId: string, after: number, entries: string[]): Awaitable<boolean>;
  /**
   * Reads a session's entries.
   * Result: The rest, in order.
   */
  read(sessionId: string, after: number): Awaitable<string[]>;
  /**
   * Gives the session's lease to `owner` until `ttl` from now, unless another owner's has not yet run out. A `ttl` of 0
   * gives it up.
   * Result: Whether `owner` got it.
   */
  lease(sessionId: string, owner: string, ttlMs: number): Awaitable<boolean>;
}

/** Answers the runtime's calls from a store. */
export function storeCallback(store: Store): Callback {
  return async (params, _signal, method) => {
    switch (method) {
      case "store/create": {
        const p: types.StoreCreateParams = params;
        return { created: await store.create(p.info) };
      }
      case "store/get": {
        const p: types.StoreGetParams = params;
        return { info: await store.get(p.sessionId) };
      }
      case "store/update": {
        const p: types.StoreUpdateParams = params;
        await store.update(p.info);
        return {};
      }
      case "store/list": {
        const p: types.StoreListParams = params;
        return { sessions: await store.list(p.offset, p.limit) };
      }
      case "store/delete": {
        const p: types.StoreDeleteParams = params;
        await store.delete(p.sessionId);
        return {};
      }
      case "store/append": {
        const p: types.StoreAppendParams = params;
        return { appended: await store.append(p.sessionId, p.after, p.entries) };
      }
      case "store/read": {
        const p: types.StoreReadParams = params;
        return { entries: await store.read(p.sessionId, p.after) };
      }
      case "store/lease": {
        const p: types.StoreLeaseParams = params;
        return { held: await store.lease(p.sessionId, p.owner, p.ttlMs) };
      }
    }
    throw new Error(`a store has no method for ${method}`);
  };
}
