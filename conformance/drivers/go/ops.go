// The operations, each as a call to the SDK.

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"reflect"
	"strings"
	"time"

	"snaffle"
)

// arguments has those of every operation.
type arguments struct {
	Options, Prompt, Params, Decision                                 json.RawMessage
	From, Each, Method, Cwd, Provider, Value, Name, ID, At, To, Model string
	Instructions                                                      string
	Create, Before, Files                                             bool
	After                                                             *int
	Metadata                                                          object
	Challenge                                                         *snaffle.LoginChallenge
	Server                                                            snaffle.MCPServer
	Strategy                                                          snaffle.Strategy
	Format                                                            snaffle.ExportFormat
	SessionID                                                         string                 `json:"session_id"`
	OnNotification                                                    string                 `json:"on_notification"`
	IdempotencyKey                                                    string                 `json:"idempotency_key"`
	PlanID                                                            string                 `json:"plan_id"`
	PermissionMode                                                    snaffle.PermissionMode `json:"permission_mode"`
	ExpiresIn                                                         float64                `json:"expires_in"`
}

func lookup[T any](value any, _ bool) T {
	found, _ := value.(T)
	return found
}

func perform(ctx context.Context, m message) (any, error) {
	a := m.Args
	agent := lookup[*snaffle.Agent](agents.Load(m.Agent))
	session := lookup[*snaffle.Session](sessions.Load([2]string{m.Agent, m.Session}))
	keep := func(opened *snaffle.Session, err error) (any, error) {
		if err != nil {
			return nil, err
		}
		sessions.Store([2]string{m.Agent, opened.ID}, opened)
		if opened.Path == "" {
			return object{"id": opened.ID}, nil
		}
		return object{"id": opened.ID, "path": opened.Path}, nil
	}
	prompt, options := a.prompt()

	switch m.Op {
	case "agent.new":
		if a.From != "" {
			agents.Store(m.Agent, lookup[*snaffle.Agent](agents.Load(a.From)).WithOptions(toOptions(a.Options)))
		} else {
			agents.Store(m.Agent, snaffle.NewAgent(toOptions(a.Options)))
		}
		return object{}, nil
	case "agent.run":
		return runResult(agent.Run(ctx, prompt, options...))
	case "agent.stream":
		return loop(agent.Stream(ctx, prompt, options...), a.Each)
	case "agent.session":
		if a.Create {
			return keep(agent.CreateSession(ctx, a.SessionID))
		}
		return keep(agent.Session(ctx, a.SessionID))
	case "agent.sessions":
		all := []snaffle.SessionInfo{}
		for info, err := range agent.Sessions(ctx, snaffle.SessionFilter{Cwd: a.Cwd, Metadata: a.Metadata}) {
			if err != nil {
				return nil, err
			}
			all = append(all, info)
		}
		return object{"sessions": all}, nil
	case "agent.models":
		return named("models")(agent.Models(ctx))
	case "agent.login_providers":
		return named("providers")(agent.LoginProviders(ctx))
	case "agent.login_challenge":
		return agent.LoginChallenge(ctx, a.Provider)
	case "agent.complete_login":
		return agent.CompleteLogin(ctx, a.Challenge, a.Value)
	case "agent.persist_mcp_server":
		return named("path")(agent.PersistMCPServer(ctx, a.Name, a.Server))
	case "agent.close":
		return object{}, agent.Close()
	case "client":
		return lowLevel(ctx, agent.Client(), a.Method, a.Params)
	case "session.run":
		return runResult(session.Run(ctx, prompt, options...))
	case "session.stream":
		return loop(session.Stream(ctx, prompt, options...), a.Each)
	case "session.submit":
		return session.Submit(ctx, prompt, options...)
	case "session.steer":
		return session.Steer(ctx, prompt, options...)
	case "session.subscribe":
		subscribe := session.Subscribe
		if a.After != nil {
			subscribe = func(ctx context.Context) (iter.Seq2[snaffle.Event, error], error) {
				return session.SubscribeAfter(ctx, *a.After)
			}
		}
		events, err := subscribe(ctx)
		if err != nil {
			return nil, err
		}
		return loop(events, a.Each)
	case "session.wait":
		return runResult(session.Wait(ctx))
	case "session.resolve":
		decision, err := snaffle.UnmarshalDecision(a.Decision)
		if err != nil {
			return nil, err
		}
		return runResult(session.Resolve(ctx, a.ID, decision))
	case "session.approve_plan":
		return runResult(session.ApprovePlan(ctx, a.PlanID, snaffle.ApprovePlanOptions{PermissionMode: a.PermissionMode}))
	case "session.interrupt":
		return named("interrupted")(session.Interrupt(ctx))
	case "session.messages":
		return named("messages")(session.Messages(ctx))
	case "session.tree":
		return named("nodes")(session.Tree(ctx))
	case "session.pending":
		return named("requests")(session.Pending(ctx))
	case "session.fork":
		return keep(session.Fork(ctx, snaffle.ForkOptions{At: a.At, Before: a.Before}))
	case "session.rollback":
		return named("files")(session.Rollback(ctx, a.To, snaffle.RollbackOptions{Before: a.Before, Files: a.Files}))
	case "session.compact":
		return session.Compact(ctx, a.Instructions)
	case "session.usage":
		return session.Usage(ctx)
	case "session.set_model":
		return object{}, session.SetModel(ctx, a.Model, snaffle.SetModelOptions{Provider: a.Provider})
	case "session.set_permission_mode":
		return object{}, session.SetPermissionMode(ctx, a.PermissionMode)
	case "session.close":
		return object{}, session.Close(ctx)
	case "session.delete":
		return object{}, session.Delete(ctx)
	case "session.export":
		return named("text")(session.Export(ctx, a.Format))
	case "session.get_plan":
		return named("text")(session.GetPlan(ctx, a.PlanID))
	case "session.propose_plan":
		expiresIn := time.Duration(a.ExpiresIn * float64(time.Second))
		return named("plan_id")(session.ProposePlan(ctx, prompt, snaffle.ProposePlanOptions{ExpiresIn: expiresIn}))
	case "session.add_mcp_server":
		return session.AddMCPServer(ctx, a.Name, a.Server)
	}
	return nil, fmt.Errorf("unknown op %s", m.Op)
}

// named puts a result back in the object that the SDK took it out of.
func named(name string) func(any, error) (any, error) {
	return func(value any, err error) (any, error) { return object{name: value}, err }
}

func (a arguments) prompt() (prompt string, options []snaffle.RunOption) {
	if a.Prompt == nil {
		return "", nil
	}
	if json.Unmarshal(a.Prompt, &prompt) != nil {
		for _, part := range must[[]json.RawMessage](a.Prompt) {
			block, err := snaffle.UnmarshalBlock(part)
			if err != nil {
				block = &snaffle.Text{Text: must[string](part)}
			}
			options = append(options, snaffle.Attach(block))
		}
	}
	if a.Options != nil {
		options = append(options, toOptions(a.Options))
	}
	if a.SessionID != "" {
		options = append(options, snaffle.InSession(a.SessionID))
	}
	if a.OnNotification != "" {
		options = append(options, snaffle.OnNotification(listener(a.OnNotification)))
	}
	return prompt, append(options, a.Strategy, snaffle.IdempotencyKey(a.IdempotencyKey))
}

func loop(events iter.Seq2[snaffle.Event, error], each string) (any, error) {
	for event, err := range events {
		if err != nil {
			return nil, err
		}
		if answer, err := ask[string](each, event); err != nil || answer == "break" {
			return object{}, err
		}
	}
	return object{}, nil
}

// lowLevel finds a generated method by its name on the wire.
func lowLevel(ctx context.Context, client snaffle.Client, name string, raw json.RawMessage) (any, error) {
	for i := range reflect.TypeOf(client).NumMethod() {
		if !strings.EqualFold(reflect.TypeOf(client).Method(i).Name, strings.NewReplacer("/", "", "_", "").Replace(name)) {
			continue
		}
		method := reflect.ValueOf(client).Method(i)
		params := reflect.New(method.Type().In(method.Type().NumIn() - 1))
		if raw != nil {
			if err := json.Unmarshal(raw, params.Interface()); err != nil {
				return nil, err
			}
		}
		if method.Type().NumIn() == 1 {
			return object{}, lookup[error](method.Call([]reflect.Value{params.Elem()})[0].Interface(), true)
		}
		out := method.Call([]reflect.Value{reflect.ValueOf(ctx), params.Elem()})
		return out[0].Interface(), lookup[error](out[1].Interface(), true)
	}
	return nil, fmt.Errorf("the client has no method %s", name)
}
