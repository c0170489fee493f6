// Turns the runner's options into the SDK's, with each callback forwarded to the runner.

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"snaffle"
)

func must[T any](raw json.RawMessage) (value T) {
	if err := json.Unmarshal(raw, &value); err != nil {
		panic(err)
	}
	return value
}

func isString(raw json.RawMessage) bool { return bytes.HasPrefix(raw, []byte(`"`)) }

func convert[T any](raw json.RawMessage, one func(json.RawMessage) T) []T {
	list := []T{}
	for _, item := range must[[]json.RawMessage](raw) {
		list = append(list, one(item))
	}
	return list
}

func toOptions(raw json.RawMessage) snaffle.Options {
	o := snaffle.Options{Extra: object{}}
	if raw == nil {
		return o
	}
	for name, value := range must[map[string]json.RawMessage](raw) {
		switch {
		case name == "tools":
			o.Tools = convert(value, toTool)
		case name == "on_permission":
			o.OnPermission = toPermission(must[string](value))
		case name == "hooks":
			o.Hooks = toHooks(must[map[string][]string](value))
		case name == "extensions":
			o.Extensions = convert(value, toExtension)
		case name == "script":
			o.Script = convert(value, toReply)
		case name == "output_schema":
			o.OutputSchema = value
		case name == "store" && string(value) == `"host"`:
			o.Store = store{}
		case name == "config" && string(value) == "false":
			o.NoConfig = true
		default:
			// What the struct cannot say (an unknown name, a wrong type, an explicit zero) goes in Extra.
			one, _ := json.Marshal(object{name: value})
			var trial snaffle.Options
			if json.Unmarshal(one, &trial) != nil || toObject(trial)[name] == nil || json.Unmarshal(one, &o) != nil {
				o.Extra[name] = value
			}
		}
	}
	return o
}

func toReply(raw json.RawMessage) snaffle.ScriptReply {
	if isString(raw) {
		return snaffle.Say(must[string](raw))
	}
	return must[snaffle.ScriptReply](raw)
}

func toTool(raw json.RawMessage) snaffle.Tool {
	if isString(raw) {
		return snaffle.Tool{Name: must[string](raw)}
	}
	spec := must[snaffle.HostTool](raw)
	run := func(ctx snaffle.ToolContext, input json.RawMessage) (any, error) {
		args := object{"input": input, "session_id": ctx.SessionID, "call_id": ctx.CallID, "metadata": ctx.Metadata}
		answer, err := forward(ctx, spec.Name, args)
		if err != nil || answer == nil {
			return nil, err
		} else if isString(answer) {
			return must[string](answer), nil
		} else if fields := must[object](answer); len(fields) == 1 && fields["value"] != nil {
			return fields["value"], nil
		}
		return must[snaffle.ToolCallResult](answer), nil
	}
	return snaffle.Tool{Name: spec.Name, Description: spec.Description, Tier: spec.Tier, InputSchema: spec.InputSchema, Run: run}
}

func toPermission(name string) snaffle.PermissionFunc {
	return func(_ context.Context, request snaffle.PermissionRequest) (snaffle.Decision, error) {
		answer, err := ask[json.RawMessage](name, request)
		if err != nil || answer == nil {
			return nil, err
		}
		return snaffle.UnmarshalDecision(answer)
	}
}

func toHooks(names map[string][]string) []snaffle.Hook {
	makers := map[string]func(string) snaffle.Hook{
		"prompt":        toHook[*snaffle.PromptHook],
		"model_request": toHook[*snaffle.ModelRequestHook],
		"tool_call":     toHook[*snaffle.ToolCallHook],
		"tool_result":   toHook[*snaffle.ToolResultHook],
		"compaction":    toHook[*snaffle.CompactionHook],
		"stop":          toHook[*snaffle.StopHook],
	}
	hooks := []snaffle.Hook{}
	for event, list := range names {
		for _, name := range list {
			if maker, ok := makers[event]; ok {
				hooks = append(hooks, maker(name))
			} else {
				hooks = append(hooks, snaffle.Hook{})
			}
		}
	}
	return hooks
}

func toHook[E snaffle.HookEvent](name string) snaffle.Hook {
	return snaffle.NewHook(func(_ context.Context, event E) (snaffle.HookAnswer, error) {
		answer, err := ask[json.RawMessage](name, event)
		if err != nil || answer == nil {
			return snaffle.HookAnswer{}, err
		} else if isString(answer) {
			return snaffle.HookAnswer{Text: must[string](answer)}, nil
		} else if must[object](answer)["type"] == nil {
			return must[snaffle.HookAnswer](answer), nil
		}
		decision, err := snaffle.UnmarshalDecision(answer)
		return snaffle.HookAnswer{Decision: decision}, err
	})
}

func listener(name string) func(snaffle.Event) {
	return func(event snaffle.Event) { send(object{"call": lastCall.Add(1), "name": name, "args": event}) }
}

func toExtension(raw json.RawMessage) snaffle.Extension {
	if program := must[snaffle.WireExtension](raw); program.Path != "" {
		return snaffle.Extension{Path: program.Path, Args: program.Args, Config: program.Config}
	}
	spec := must[struct {
		Tools     []json.RawMessage
		Hooks     map[string][]string
		Commands  map[string]string
		Subscribe string
	}](raw)
	return snaffle.Extension{Register: func(api *snaffle.ExtensionAPI) error {
		for _, tool := range spec.Tools {
			api.Tool(toTool(tool))
		}
		for _, hook := range toHooks(spec.Hooks) {
			api.On(hook)
		}
		for command, name := range spec.Commands {
			api.Command(command, func(_ context.Context, args string) (string, error) {
				return ask[string](name, object{"args": args})
			})
		}
		if spec.Subscribe != "" {
			api.Subscribe(listener(spec.Subscribe))
		}
		return nil
	}}
}

type store struct{}

func (store) Create(_ context.Context, info snaffle.SessionInfo) (bool, error) {
	result, err := ask[snaffle.StoreCreateResult]("store/create", object{"info": info})
	return result.Created, err
}

func (store) Get(_ context.Context, id string) (*snaffle.SessionInfo, error) {
	result, err := ask[snaffle.StoreGetResult]("store/get", object{"session_id": id})
	return result.Info, err
}

func (store) Update(_ context.Context, info snaffle.SessionInfo) error {
	_, err := ask[any]("store/update", object{"info": info})
	return err
}

func (store) List(_ context.Context, offset, limit int) ([]snaffle.SessionInfo, error) {
	result, err := ask[snaffle.StoreListResult]("store/list", object{"offset": offset, "limit": limit})
	return result.Sessions, err
}

func (store) Delete(_ context.Context, id string) error {
	_, err := ask[any]("store/delete", object{"session_id": id})
	return err
}

func (store) Append(_ context.Context, id string, after int, entries []string) (bool, error) {
	result, err := ask[snaffle.StoreAppendResult]("store/append", object{"session_id": id, "after": after, "entries": entries})
	return result.Appended, err
}

func (store) Read(_ context.Context, id string, after int) ([]string, error) {
	result, err := ask[snaffle.StoreReadResult]("store/read", object{"session_id": id, "after": after})
	return result.Entries, err
}

func (store) Lease(_ context.Context, id, owner string, ttl time.Duration) (bool, error) {
	result, err := ask[snaffle.StoreLeaseResult]("store/lease", object{"session_id": id, "owner": owner, "ttl": ttl.Seconds()})
	return result.Held, err
}
