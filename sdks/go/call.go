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
		wire["options"] = agent.options()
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
		a.host.settle(result.SessionID, result.StopReason, passing(scopes))
		flushWatchers(ctx, scopes)
	case *Receipt:
		a.host.follow(c, result.SessionID, wire["options"], passing(scopes))
	}
	if id, ok := wire["session_id"].(string); ok && (method == "session/close" || method == "session/delete") {
		a.host.settle(id, StopReasonDone, nil)
	}
	return result, nil
}

// passing picks the scopes whose callbacks would go with the request. An agent from NewAgent keeps its own for good.
func passing(scopes []*scope) []*scope {
	return slices.DeleteFunc(slices.Clone(scopes), func(s *scope) bool {
		return s.lasting || len(s.callbacks)+len(s.sinks) == 0
	})
}

// follow keeps a submitted prompt's callbacks until its session is idle.
func (h *host) follow(c *conn, sessionID string, options any, scopes []*scope) {
	if len(scopes) == 0 {
		return
	}
	params := object{"session_id": sessionID}
	if options != nil {
		params["options"] = options
	}
	release := h.retain(scopes...)
	go func() {
		defer release()
		raw, _ := c.request(context.Background(), "session/wait", params)
		if result, err := decodeValue[RunResult](raw); err == nil {
			h.settle(sessionID, result.StopReason, scopes)
		}
	}()
}

// settle keeps a parked run's callbacks for when it goes on, and lets them go once it has ended.
func (h *host) settle(sessionID string, reason StopReason, scopes []*scope) {
	release := h.retain(scopes...)
	h.mu.Lock()
	releases := append(h.parked[sessionID], release)
	if reason != StopReasonParked {
		delete(h.parked, sessionID)
	} else if len(scopes) > 0 {
		h.parked[sessionID] = releases
	}
	h.mu.Unlock()
	if reason != StopReasonParked {
		for _, release := range releases {
			release()
		}
	}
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
