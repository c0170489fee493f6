// Session stores of your own.

package snaffle

import (
	"context"
	"reflect"
	"strings"
)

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
	h.targets[name] = s.targets[name]
	return name
}
