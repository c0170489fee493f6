// Makes requests on an agent's behalf: adds its options, and keeps callbacks for as long as they can be called.

package snaffle

import (
	"context"
	"reflect"
	"slices"
	"time"
)

// watcherGrace is how long a finished run waits for extensions to hear its last events. It is bounded because the
// caller may be one of them.
const watcherGrace = time.Second

// call calls a method with its generated parameters. more are per-call options, each on top of the last.
func call[R any](ctx context.Context, a *Agent, method string, params any, more ...Options) (*R, error) {
	wire := fields(params)
	agent, err := a.settings()
	if given, ok := wire["options"].(*Options); ok {
		agent, err = a.prepare(*given)
	}
	if err != nil {
		return nil, err
	}
	// The runtime already has the options of the agent that started an extension program.
	inherited := a.host.connect == nil && len(agent.own) == 0
	if _, takes := reflect.TypeOf(params).FieldByName("Options"); takes && !inherited {
		wire["options"] = agent.options(a.host.dir)
	}
	if given, ok := wire["overrides"].(*Options); ok {
		more = []Options{*given}
	}
	overrides := settings{own: object{}}
	for _, options := range more {
		top, err := a.prepare(options)
		if err != nil {
			return nil, err
		}
		overrides = overrides.under(top)
	}
	if len(more) > 0 {
		wire["overrides"] = overrides.overrides(agent)
	}

	c, err := a.host.connection()
	if err != nil {
		return nil, err
	}
	scopes := slices.Concat(agent.scopes, overrides.scopes)
	defer a.host.retain(scopes...)()
	raw, err := c.request(ctx, method, wire)
	if err != nil {
		return nil, err
	}
	result, err := decodePointer[R](raw)
	if err != nil {
		return nil, newError(ErrorCodeInternalError, "cannot read the result of `%s`: %v", method, err)
	}
	switch result := any(result).(type) {
	case *RunResult:
		if result.StopReason == StopReasonParked {
			a.host.park(result.SessionID, a.host.retainPassing(scopes))
		} else {
			a.host.follow(c, result.SessionID, wire["options"], nil)
		}
		flushWatchers(ctx, scopes)
	case *Receipt:
		a.host.follow(c, result.SessionID, wire["options"], a.host.retainPassing(scopes))
	}
	if id, ok := wire["session_id"].(string); ok && (method == "session/close" || method == "session/delete") {
		a.host.unpark(id).release()
	}
	return result, nil
}

// holds keep callbacks whose prompt outlives its request, being submitted or parked.
type holds []func()

func (held holds) release() {
	for _, release := range held {
		release()
	}
}

// retainPassing holds the callbacks that would otherwise go with the request.
func (h *host) retainPassing(scopes []*scope) (held holds) {
	for _, s := range scopes {
		if !s.lasting && len(s.targets) > 0 {
			held = append(held, h.retain(s))
		}
	}
	return held
}

// follow lets go of held, and of what the session has parked, once the session is idle.
func (h *host) follow(c *conn, sessionID string, options any, held holds) {
	if held = append(held, h.unpark(sessionID)...); len(held) == 0 {
		return
	}
	params := object{"session_id": sessionID}
	if options != nil {
		params["options"] = options
	}
	go func() {
		raw, _ := c.request(context.Background(), "session/wait", params)
		if result, _ := decodeValue[RunResult](raw); result.StopReason == StopReasonParked {
			h.park(sessionID, held)
		} else {
			held.release()
		}
	}()
}

func (h *host) park(sessionID string, held holds) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(held) > 0 {
		h.parked[sessionID] = append(h.parked[sessionID], held...)
	}
}

func (h *host) unpark(sessionID string) holds {
	h.mu.Lock()
	defer h.mu.Unlock()
	defer delete(h.parked, sessionID)
	return h.parked[sessionID]
}

func flushWatchers(ctx context.Context, scopes []*scope) {
	ctx, cancel := context.WithTimeout(ctx, watcherGrace)
	defer cancel()
	for _, s := range scopes {
		for _, w := range s.watchers {
			w.flush(ctx)
		}
	}
}
