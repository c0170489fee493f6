// Session stores of your own.

package snaffle

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"
	"time"
)

// Store is where sessions are kept. Its methods are called concurrently. [CheckStore] tests an implementation.
type Store interface {
	// Create adds a session with no entries. It gives false if the id is taken.
	Create(ctx context.Context, info SessionInfo) (bool, error)
	// Get reads a catalogue row. It gives nil if there is no such session.
	Get(ctx context.Context, sessionID string) (*SessionInfo, error)
	// Update replaces the catalogue row of a session that exists.
	Update(ctx context.Context, info SessionInfo) error
	// List reads catalogue rows, by UpdatedAt and then ID, both descending.
	List(ctx context.Context, offset, limit int) ([]SessionInfo, error)
	// Delete removes a session's row, entries and lease, if it has any.
	Delete(ctx context.Context, sessionID string) error
	// Append durably adds all the entries if the session exists and holds exactly after. Else it adds none and gives false.
	Append(ctx context.Context, sessionID string, after int, entries []string) (bool, error)
	// Read reads a session's entries, skipping the first after.
	Read(ctx context.Context, sessionID string, after int) ([]string, error)
	// Lease gives the lease to owner for ttl, unless another owner's has not run out. A ttl of 0 gives it up.
	Lease(ctx context.Context, sessionID, owner string, ttl time.Duration) (bool, error)
}

// CheckStore runs the store contract against a store. Its error is a [StoreError] that lists the cases that failed.
func CheckStore(ctx context.Context, store Store) error {
	agent := NewAgent(Options{Store: store, NoConfig: true})
	defer agent.Close()
	result, err := agent.Client().StoreCheck(ctx, StoreCheckParams{})
	if err != nil {
		return err
	}
	var failures []string
	for _, check := range result.Checks {
		if check.Failure != "" {
			failures = append(failures, check.Name+": "+check.Failure)
		}
	}
	if failures != nil {
		return newError(ErrorCodeStoreError, "the store breaks its contract:\n%s", strings.Join(failures, "\n"))
	}
	return nil
}

// storeName registers a store for good, because the runtime also calls it between requests, to give up a lease. The
// runtime tells stores apart by these names, so one store keeps one name.
func (h *host) storeName(store Store) string {
	s := newScope()
	name := s.callback("store", storeCallback(store))
	h.mu.Lock()
	defer h.mu.Unlock()
	if reflect.ValueOf(store).Comparable() {
		if known, ok := h.stores[store]; ok {
			return known
		}
		h.stores[store] = name
	}
	h.callbacks[name] = s.callbacks[name]
	return name
}

func storeCallback(store Store) callback {
	methods := map[string]callback{
		"store/create": typed(func(ctx context.Context, p StoreCreateParams) (any, error) {
			created, err := store.Create(ctx, p.Info)
			return StoreCreateResult{Created: created}, err
		}),
		"store/get": typed(func(ctx context.Context, p StoreGetParams) (any, error) {
			info, err := store.Get(ctx, p.SessionID)
			return StoreGetResult{Info: info}, err
		}),
		"store/update": typed(func(ctx context.Context, p StoreUpdateParams) (any, error) {
			return Empty{}, store.Update(ctx, p.Info)
		}),
		"store/list": typed(func(ctx context.Context, p StoreListParams) (any, error) {
			sessions, err := store.List(ctx, p.Offset, p.Limit)
			return StoreListResult{Sessions: sessions}, err
		}),
		"store/delete": typed(func(ctx context.Context, p StoreDeleteParams) (any, error) {
			return Empty{}, store.Delete(ctx, p.SessionID)
		}),
		"store/append": typed(func(ctx context.Context, p StoreAppendParams) (any, error) {
			appended, err := store.Append(ctx, p.SessionID, p.After, p.Entries)
			return StoreAppendResult{Appended: appended}, err
		}),
		"store/read": typed(func(ctx context.Context, p StoreReadParams) (any, error) {
			entries, err := store.Read(ctx, p.SessionID, p.After)
			return StoreReadResult{Entries: entries}, err
		}),
		"store/lease": typed(func(ctx context.Context, p StoreLeaseParams) (any, error) {
			held, err := store.Lease(ctx, p.SessionID, p.Owner, p.TTL)
			return StoreLeaseResult{Held: held}, err
		}),
	}
	return func(ctx context.Context, method string, params json.RawMessage) (any, error) {
		if handle, ok := methods[method]; ok {
			return handle(ctx, method, params)
		}
		return nil, unknownMethod(method)
	}
}
