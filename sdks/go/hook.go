// Guards: hooks and OnPermission.

package snaffle

import (
	"context"
	"fmt"
	"reflect"
)

// PermissionFunc is asked about a call. A nil Decision keeps the default; an error or a panic denies.
type PermissionFunc func(ctx context.Context, request PermissionRequest) (Decision, error)

// Hook is a function that is asked about one kind of event. [NewHook] makes one.
type Hook struct {
	event HookName
	ask   func(context.Context, HookEvent) (HookAnswer, error)
}

// NewHook makes a hook for the event that fn takes, such as *ToolCallHook. The zero HookAnswer means no objection; an
// error or a panic denies.
func NewHook[E HookEvent](fn func(ctx context.Context, event E) (HookAnswer, error)) Hook {
	var kind E
	if reflect.TypeFor[E]().Kind() == reflect.Interface {
		return Hook{}
	}
	return Hook{HookName(kind.Type()), func(ctx context.Context, event HookEvent) (HookAnswer, error) {
		if event, ok := event.(E); ok {
			return fn(ctx, event)
		}
		return HookAnswer{}, fmt.Errorf("a `%s` hook was asked about `%s`", kind.Type(), event.Type())
	}}
}

func (h Hook) register(s *scope) (WireHook, error) {
	if h.ask == nil {
		return WireHook{}, newError(ErrorCodeConfigError, "make each hook with NewHook, for one event such as *ToolCallHook")
	}
	ask := func(ctx context.Context, p HookCallParams) (any, error) { return h.ask(ctx, p.Event) }
	return WireHook{Callback: s.callback(string(h.event), typed(ask)), Event: h.event}, nil
}

func (ask PermissionFunc) register(s *scope) string {
	return s.callback("on_permission", typed(func(ctx context.Context, p PermissionRequestParams) (any, error) {
		decision, err := ask(ctx, p.Request)
		return PermissionRequestResult{Decision: decision}, err
	}))
}
