// Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.

package snaffle

import (
	"context"
	"encoding/json"
	"time"
)

// Store is where sessions are kept. Its methods are called concurrently. [CheckStore] tests an implementation.
type Store interface {
	// Create: Adds a session with no entries to the client's store, unless its id is taken.
	// Result: False if the id is taken.
	Create(ctx context.Context, info SessionInfo) (bool, error)
	// Get: Reads a catalogue row.
	// Result: Absent if there is no such session.
	Get(ctx context.Context, sessionID string) (*SessionInfo, error)
	// Update: Replaces the catalogue row of a session that exists.
	Update(ctx context.Context, info SessionInfo) error
	// List: Reads catalogue rows, by `updated_at` and then `id`, both descending.
	// Result: The rows.
	List(ctx context.Context, offset int, limit int) ([]SessionInfo, error)
	// Delete: Removes a session's row, entries and lease, if it has any.
	Delete(ctx context.Context, sessionID string) error
	// Append: Adds entries, all or none, only if the session exists and holds exactly `after`. They must be durable before
	// the answer.
	// Result: False if it holds another number.
	Append(ctx context.Context, sessionID string, after int, entries []string) (bool, error)
	// Read: Reads a session's entries.
	// Result: The rest, in order.
	Read(ctx context.Context, sessionID string, after int) ([]string, error)
	// Lease: Gives the session's lease to `owner` until `ttl` from now, unless another owner's has not yet run out. A
	// `ttl` of 0 gives it up.
	// Result: Whether `owner` got it.
	Lease(ctx context.Context, sessionID string, owner string, ttl time.Duration) (bool, error)
}

// storeCallback answers the runtime's calls from a store.
func storeCallback(store Store) callback {
	return func(ctx context.Context, method string, params json.RawMessage) (any, error) {
		switch method {
		case "store/create":
			var result StoreCreateResult
			p, err := decodeValue[StoreCreateParams](params)
			if err == nil {
				result.Created, err = store.Create(ctx, p.Info)
			}
			return result, err
		case "store/get":
			var result StoreGetResult
			p, err := decodeValue[StoreGetParams](params)
			if err == nil {
				result.Info, err = store.Get(ctx, p.SessionID)
			}
			return result, err
		case "store/update":
			var result Empty
			p, err := decodeValue[StoreUpdateParams](params)
			if err == nil {
				err = store.Update(ctx, p.Info)
			}
			return result, err
		case "store/list":
			var result StoreListResult
			p, err := decodeValue[StoreListParams](params)
			if err == nil {
				result.Sessions, err = store.List(ctx, p.Offset, p.Limit)
			}
			return result, err
		case "store/delete":
			var result Empty
			p, err := decodeValue[StoreDeleteParams](params)
			if err == nil {
				err = store.Delete(ctx, p.SessionID)
			}
			return result, err
		case "store/append":
			var result StoreAppendResult
			p, err := decodeValue[StoreAppendParams](params)
			if err == nil {
				result.Appended, err = store.Append(ctx, p.SessionID, p.After, p.Entries)
			}
			return result, err
		case "store/read":
			var result StoreReadResult
			p, err := decodeValue[StoreReadParams](params)
			if err == nil {
				result.Entries, err = store.Read(ctx, p.SessionID, p.After)
			}
			return result, err
		case "store/lease":
			var result StoreLeaseResult
			p, err := decodeValue[StoreLeaseParams](params)
			if err == nil {
				result.Held, err = store.Lease(ctx, p.SessionID, p.Owner, p.TTL)
			}
			return result, err
		}
		return nil, unknownMethod(method)
	}
}
