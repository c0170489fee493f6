// Session stores of your own.

import type { Methods } from "./generated/client.js";
import type { SessionInfo } from "./generated/types.js";
import type { Callback } from "./host.js";

type Maybe<T> = T | Promise<T>;

/** Where sessions are kept. `checkStore` tests an implementation. */
export interface Store {
  /** Adds a session with no entries. False if its id is taken. */
  create(info: SessionInfo): Maybe<boolean>;
  /** Reads a catalogue row, if there is such a session. */
  get(sessionId: string): Maybe<SessionInfo | undefined>;
  /** Replaces the catalogue row of a session that exists. */
  update(info: SessionInfo): Maybe<void>;
  /** Reads catalogue rows, by `updatedAt` and then `id`, both descending. */
  list(offset: number, limit: number): Maybe<SessionInfo[]>;
  /** Removes a session's row, entries and lease, if it has any. */
  delete(sessionId: string): Maybe<void>;
  /** Durably adds all the entries if the session exists and holds exactly `after`. Else adds none, and gives false. */
  append(sessionId: string, after: number, entries: string[]): Maybe<boolean>;
  /** Reads a session's entries, skipping the first `after`. */
  read(sessionId: string, after: number): Maybe<string[]>;
  /** Gives the lease to `owner` for `ttlMs`, unless another owner's has not run out. A `ttlMs` of 0 gives it up. */
  lease(sessionId: string, owner: string, ttlMs: number): Maybe<boolean>;
}

type StoreMethod = Exclude<Extract<keyof Methods, `store/${string}`>, "store/check">;

export function storeCallback(store: Store): Callback {
  const empty = () => ({});
  const handlers: { [M in StoreMethod]: (params: Methods[M][0]) => Promise<Methods[M][1]> } = {
    "store/create": async (p) => ({ created: await store.create(p.info) }),
    "store/get": async (p) => ({ info: await store.get(p.sessionId) }),
    "store/update": async (p) => Promise.resolve(store.update(p.info)).then(empty),
    "store/list": async (p) => ({ sessions: await store.list(p.offset, p.limit) }),
    "store/delete": async (p) => Promise.resolve(store.delete(p.sessionId)).then(empty),
    "store/append": async (p) => ({ appended: await store.append(p.sessionId, p.after, p.entries) }),
    "store/read": async (p) => ({ entries: await store.read(p.sessionId, p.after) }),
    "store/lease": async (p) => ({ held: await store.lease(p.sessionId, p.owner, p.ttlMs) }),
  };
  return (params, _signal, method) => handlers[method as StoreMethod](params);
}
