// What an agent and its copies share: one runtime, started on demand, and the callbacks that it may call.

package snaffle

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"sync"
	"sync/atomic"
)

// callback is a function that the runtime calls, with a method's parameters, for its result.
type callback func(ctx context.Context, method string, params json.RawMessage) (any, error)

// typed makes a callback of a function that takes one method's parameters.
func typed[P any](handle func(context.Context, P) (any, error)) callback {
	return func(ctx context.Context, _ string, raw json.RawMessage) (any, error) {
		params, err := decodeValue[P](raw)
		if err != nil {
			return nil, err
		}
		return handle(ctx, params)
	}
}

// batch is some events of a subscription.
type batch struct {
	EventDeliverParams
	from *conn
}

// taken tells the runtime that user code has had the batch.
func (b batch) taken() {
	if b.Ack {
		b.from.notify("event/ack", EventAckParams{Subscription: b.Subscription})
	}
}

var lastID atomic.Int64

// targets has callbacks by their name, and the func(batch) of each subscription by its number.
type targets = map[any]any

// scope holds the callbacks and subscriptions that one set of options refers to.
type scope struct {
	targets  targets
	watchers []*watcher
	// lasting is set on one that is never let go.
	lasting bool
}

func newScope() *scope { return &scope{targets: targets{}} }

func (s *scope) callback(label string, fn callback) string {
	name := fmt.Sprintf("%s#%d", label, lastID.Add(1))
	s.targets[name] = fn
	return name
}

// sink adds a subscription. take must not block.
func (s *scope) sink(take func(batch)) int {
	id := int(lastID.Add(1))
	s.targets[id] = take
	return id
}

type host struct {
	// connect is nil in an extension program, whose one connection is given.
	connect func() (*conn, func(), error)
	// dir is where relative paths start: the current directory when the agent was made.
	dir string

	closed atomic.Bool

	mu      sync.Mutex
	conn    *conn
	stop    func()
	holders map[*scope]int
	targets targets
	// parked has what lets go of the callbacks of each session's parked runs.
	parked map[string]holds
	stores map[Store]string
}

func newHost() *host {
	dir, _ := os.Getwd()
	return &host{dir: dir, holders: map[*scope]int{}, targets: targets{}, parked: map[string]holds{}, stores: map[Store]string{}}
}

// connection gives the connection to a live runtime. If the last one died, it starts another.
func (h *host) connection() (_ *conn, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed.Load() {
		return nil, newError(ErrorCodeRuntimeExited, "the agent is closed; make a new one")
	}
	if h.connect != nil && (h.conn == nil || h.conn.life.Err() != nil) {
		h.conn, h.stop, err = h.connect()
	}
	return h.conn, err
}

func (h *host) close() {
	h.mu.Lock()
	h.closed.Store(true)
	stop := h.stop
	h.mu.Unlock()
	if stop != nil {
		stop()
	}
}

// notify tells the current runtime something. With none, there is nothing that it could be about.
func (h *host) notify(method string, params any) error {
	h.mu.Lock()
	c := h.conn
	h.mu.Unlock()
	if c == nil {
		return nil
	}
	return c.notify(method, params)
}

// retain lets the runtime call these scopes until release is called.
func (h *host) retain(scopes ...*scope) (release func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, s := range scopes {
		if h.holders[s]++; h.holders[s] == 1 {
			maps.Copy(h.targets, s.targets)
		}
	}
	return sync.OnceFunc(func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		for _, s := range scopes {
			if h.holders[s]--; h.holders[s] > 0 {
				continue
			}
			delete(h.holders, s)
			for key := range s.targets {
				delete(h.targets, key)
			}
		}
	})
}

func (h *host) target(key any) any {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.targets[key]
}

func (h *host) deliver(b batch) {
	take, ok := h.target(b.Subscription).(func(batch))
	if !ok {
		take = batch.taken
	}
	take(b)
}

func (h *host) handle(ctx context.Context, method string, params json.RawMessage) (any, error) {
	target, _ := decodeValue[struct{ Callback string }](params)
	fn, _ := h.target(cmp.Or(target.Callback, method)).(callback)
	switch {
	case fn != nil:
		return fn(ctx, method, params)
	case target.Callback == "":
		return nil, unknownMethod(method)
	}
	return nil, fmt.Errorf("the callback `%s` is not in this program", target.Callback)
}

func unknownMethod(method string) error {
	return newError(ErrorCodeMethodNotFound, "this SDK has no method `%s`; upgrade it", method)
}
