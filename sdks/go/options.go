// Turns the options that are functions, types and objects into their form on the wire.

package snaffle

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
)

// settings are options that are ready to send.
type settings struct {
	// own has the options, without what extensions add.
	own object
	// added is what this program's extensions add. It is nil if the options named no extensions.
	added  *Registration
	scopes []*scope
}

func (a *Agent) prepare(options Options) (ready settings, err error) {
	s, own := newScope(), fields(options)
	ready = settings{own: own, scopes: []*scope{s}}
	if options.Tools != nil {
		names, tools := []string{}, []HostTool{}
		for _, tool := range options.Tools {
			if tool.builtin() {
				names = append(names, tool.Name)
				continue
			}
			wire, err := tool.register(s)
			if err != nil {
				return ready, err
			}
			tools = append(tools, wire)
		}
		own["tools"], own["host_tools"] = names, tools
	}
	if options.Hooks != nil {
		hooks := make([]WireHook, len(options.Hooks))
		for i, hook := range options.Hooks {
			if hooks[i], err = hook.register(s); err != nil {
				return ready, err
			}
		}
		own["hooks"] = hooks
	}
	if options.OnPermission != nil {
		own["on_permission"] = options.OnPermission.register(s)
	}
	if options.OutputSchema != nil {
		if own["output_schema"], err = outputSchema(options.OutputSchema); err != nil {
			return ready, err
		}
	}
	switch store := options.Store.(type) {
	case nil, string, StoreKind:
	case Store:
		own["store"], own["store_callback"] = StoreKindHost, a.host.storeName(store)
	default:
		return ready, newError(ErrorCodeConfigError, `Store must be "file", "memory" or a snaffle.Store, which %T is not`, store)
	}
	if options.Extensions != nil {
		programs := []WireExtension{}
		ready.added = &Registration{}
		for _, extension := range options.Extensions {
			if extension.Register == nil {
				programs = append(programs, WireExtension{Path: extension.Path, Args: extension.Args, Config: extension.Config})
			} else if err := extension.load(a, s, ready.added); err != nil {
				return ready, err
			}
		}
		own["extensions"] = programs
	}
	maps.Copy(own, options.Extra)
	return ready, nil
}

// outputSchema takes JSON Schema as it is, and derives one from the type of any other value.
func outputSchema(value any) (any, error) {
	switch value := value.(type) {
	case map[string]any, json.RawMessage:
		return value, nil
	case string:
		return json.RawMessage(value), nil
	case []byte:
		return json.RawMessage(value), nil
	case reflect.Type:
		return schemaOf(value)
	}
	return schemaOf(reflect.TypeOf(value))
}

// under gives s with each option that top has replaced.
func (s settings) under(top settings) settings {
	s.own = maps.Clone(s.own)
	if _, ok := top.own["store"]; ok {
		delete(s.own, "store_callback")
	}
	maps.Copy(s.own, top.own)
	if top.added != nil {
		s.added = top.added
	}
	s.scopes = slices.Concat(s.scopes, top.scopes)
	return s
}

// startingPoint gives what a copy starts from. A key must not follow a change of provider, and only the runtime can
// tell one.
func (s settings) startingPoint(changes object) settings {
	if cmp.Or(changes["model"], changes["provider"]) == nil || cmp.Or(s.own["api_key"], s.own["base_url"], s.own["headers"]) == nil {
		return s
	}
	layer := object{}
	s.own = maps.Clone(s.own)
	for _, name := range []string{"model", "provider", "api_key", "base_url", "headers"} {
		if value, ok := s.own[name]; ok {
			layer[name] = value
			delete(s.own, name)
		}
	}
	extend(s.own, "copied_from", []object{layer})
	return s
}

// options gives an agent's options for the wire.
func (s settings) options(dir string) object {
	wire := maps.Clone(s.own)
	if dir != "" {
		wire["caller_dir"] = dir
	}
	if s.added != nil {
		extend(wire, "host_tools", s.added.HostTools)
		extend(wire, "hooks", s.added.Hooks)
		extend(wire, "commands", s.added.Commands)
		extend(wire, "watchers", s.added.Watchers)
	}
	return wire
}

// overrides gives a call's options for the wire. Its tools replace the agent's own, but never an extension's.
func (s settings) overrides(agent settings) object {
	wire := maps.Clone(s.own)
	if agent.added != nil && wire["host_tools"] != nil {
		extend(wire, "host_tools", agent.added.HostTools)
	}
	return wire
}

func extend[T any](wire object, name string, more []T) {
	if own, _ := wire[name].([]T); len(more) > 0 {
		wire[name] = slices.Concat(own, more)
	}
}
