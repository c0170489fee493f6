// Performs the conformance runner's operations through the Go SDK, and reports what happened.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"sync"
	"sync/atomic"

	"snaffle"
)

type object = map[string]any

// message is a line from the runner: an operation, a cancellation, or an answer to a callback.
type message struct {
	ID      int
	Op      string
	Agent   string
	Session string
	Args    arguments
	Cancel  *int
	Call    *int64
	Return  json.RawMessage
	Raise   *string
	Do      *message
}

var (
	agents   sync.Map // name to *snaffle.Agent
	sessions sync.Map // [2]string of agent and id to *snaffle.Session
	running  sync.Map // op id to context.CancelFunc
	calls    sync.Map // call id to chan message
	lastCall atomic.Int64
	output   sync.Mutex
)

func main() {
	for input := json.NewDecoder(os.Stdin); ; {
		var m message
		if input.Decode(&m) != nil {
			break
		}
		if m.Cancel != nil {
			if cancel, ok := running.Load(*m.Cancel); ok {
				cancel.(context.CancelFunc)()
			}
		} else if m.Call == nil {
			go begin(m)()
		} else if answers, ok := calls.Load(*m.Call); ok {
			answers.(chan message) <- m
		}
	}
	for _, agent := range agents.Range {
		agent.(*snaffle.Agent).Close()
	}
}

func send(line object) {
	output.Lock()
	defer output.Unlock()
	if err := json.NewEncoder(os.Stdout).Encode(line); err != nil {
		panic(err)
	}
}

// begin makes an operation cancellable at once, and gives the function that performs it.
func begin(m message) func() {
	ctx, cancel := context.WithCancel(context.Background())
	running.Store(m.ID, cancel)
	return func() {
		defer cancel()
		if result, err := perform(ctx, m); err != nil {
			send(object{"id": m.ID, "error": describe(err)})
		} else {
			send(object{"id": m.ID, "ok": result})
		}
	}
}

// forward passes a callback to the runner, and gives its answer. Only a tool's ctx is one that can end.
func forward(ctx context.Context, name string, args any) (json.RawMessage, error) {
	id, answers := lastCall.Add(1), make(chan message, 16)
	calls.Store(id, answers)
	defer calls.Delete(id)
	send(object{"call": id, "name": name, "args": args})
	for {
		select {
		case <-ctx.Done():
			send(object{"cancelled": id})
			return nil, ctx.Err()
		case m := <-answers:
			if m.Raise != nil {
				return nil, errors.New(*m.Raise)
			} else if m.Do == nil {
				return m.Return, nil
			}
			begin(*m.Do)()
		}
	}
}

// ask forwards a callback and decodes its answer.
func ask[T any](name string, args any) (answer T, err error) {
	raw, err := forward(context.Background(), name, args)
	if err == nil && raw != nil {
		err = json.Unmarshal(raw, &answer)
	}
	return answer, err
}

func describe(err error) object {
	var base *snaffle.SnaffleError
	if errors.Is(err, context.Canceled) {
		return object{"code": "Cancelled", "message": err.Error()}
	} else if !errors.As(err, &base) {
		return object{"code": "DriverError", "message": err.Error()}
	}
	report := toObject(base.ErrorInfo)
	report["code"] = reflect.TypeOf(err).Elem().Name()
	if base.Result != nil {
		report["result"], _ = runResult(base.Result, nil)
	}
	return report
}

func runResult(result *snaffle.RunResult, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	report := toObject(result)
	report["events"] = result.Events()
	return report, nil
}

func toObject(v any) (fields object) {
	data, err := json.Marshal(v)
	if err == nil {
		err = json.Unmarshal(data, &fields)
	}
	if err != nil {
		panic(err)
	}
	return fields
}
