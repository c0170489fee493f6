// Running a prompt: its options, its result, and its events.

package snaffle

import (
	"context"
	"encoding/json"
	"io"
	"iter"
	"reflect"
	"slices"
)

// RunOption is something that one prompt can be given: an [Options] whose fields override the agent's, a [Strategy], or
// the result of [Attach], [InSession], [IdempotencyKey] or [OnNotification].
type RunOption interface{ applyTo(*run) }

type run struct {
	params    SessionRunParams
	overrides []Options
	listen    func(Event)
}

type runOption func(*run)

func (f runOption) applyTo(r *run) { f(r) }
func (o Options) applyTo(r *run)   { r.overrides = append(r.overrides, o) }
func (s Strategy) applyTo(r *run)  { r.params.Strategy = s }

// Attach adds images, files and more text after the prompt. A /command does not expand in such a prompt.
func Attach(blocks ...Block) RunOption {
	return runOption(func(r *run) { r.params.Content = append(r.params.Content, blocks...) })
}

// InSession makes an agent continue a stored session in place of making a new one.
func InSession(id string) RunOption { return runOption(func(r *run) { r.params.SessionID = id }) }

// IdempotencyKey names a prompt. Repeating a key stores nothing and gives the first result.
func IdempotencyKey(key string) RunOption {
	return runOption(func(r *run) { r.params.IdempotencyKey = key })
}

// OnNotification gives listen each event of the run and of its subagents as it happens, on the calling goroutine.
func OnNotification(listen func(Event)) RunOption {
	return runOption(func(r *run) { r.listen = listen })
}

func newRun(sessionID, prompt string, options []RunOption) run {
	r := run{params: SessionRunParams{SessionID: sessionID, Prompt: prompt}}
	for _, option := range options {
		option.applyTo(&r)
	}
	if r.params.Content != nil && prompt != "" {
		r.params.Prompt, r.params.Content = "", slices.Insert(r.params.Content, 0, Block(&Text{Text: prompt}))
	}
	return r
}

// do runs the prompt. yield, if there is one, gets the root session's events, and interrupts the run by giving false.
func (r run) do(ctx context.Context, a *Agent, yield func(Event) bool) (*RunResult, error) {
	request := func(ctx context.Context) (*RunResult, error) {
		return checked(call[RunResult](ctx, a, "session/run", r.params, r.overrides...))
	}
	if r.listen == nil && yield == nil {
		return request(ctx)
	}

	inbox := a.host.openInbox()
	defer inbox.release()
	r.params.Subscription = inbox.id
	ctx, cancel := context.WithCancel(ctx)
	var result *RunResult
	var err error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		result, err = request(ctx)
		inbox.end(io.EOF)
	}()
	// Deferred, so that a panic in the caller's loop ends the run too.
	defer func() {
		select {
		case <-ended:
		default:
			inbox.unsubscribe()
		}
		cancel()
		<-ended
	}()
	readErr := inbox.each(ctx, func(event Event) bool {
		if r.listen != nil {
			r.listen(event)
		}
		return yield == nil || len(event.GetAncestry()) > 0 || yield(event)
	})
	if readErr != io.EOF {
		return nil, readErr
	}
	<-ended
	return result, err
}

func (r run) stream(ctx context.Context, a *Agent) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		if _, err := r.do(ctx, a, func(event Event) bool { return yield(event, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

// checked turns a failed run into its error, and keeps the result beside it.
func checked(result *RunResult, err error) (*RunResult, error) {
	if err == nil && result.Error != nil {
		err = classify(SnaffleError{*result.Error, result})
	}
	return result, err
}

// Runner runs prompts. An [Agent] and a [Session] do.
type Runner interface {
	Run(ctx context.Context, prompt string, options ...RunOption) (*RunResult, error)
}

// RunAs runs a prompt whose answer must be a T, with the schema that [SchemaFor] describes. If the run stops early, as
// when it is interrupted or parked, the error is an [OutputError].
func RunAs[T any](ctx context.Context, runner Runner, prompt string, options ...RunOption) (output T, _ *RunResult, _ error) {
	schema := Options{OutputSchema: reflect.TypeFor[T]()}
	result, err := runner.Run(ctx, prompt, append(slices.Clip(options), schema)...)
	if err != nil {
		return output, result, err
	}
	problem := "the run ended as `" + string(result.StopReason) + "` with no output"
	if result.Output != nil {
		if err = json.Unmarshal(result.Output, &output); err == nil {
			return output, result, nil
		}
		problem = "the output does not fit its type: " + err.Error()
	}
	return output, result, classify(SnaffleError{ErrorInfo{Code: ErrorCodeOutputError, Message: problem}, result})
}

// inbox holds a subscription's batches until user code takes them.
type inbox struct {
	*queue[batch]
	id      int
	host    *host
	release func()
}

func (h *host) openInbox(keep ...*scope) *inbox {
	in, s := &inbox{queue: newQueue[batch](), host: h}, newScope()
	in.id = s.sink(in.push)
	in.release = h.retain(append(slices.Clip(keep), s)...)
	return in
}

func (in *inbox) unsubscribe() {
	in.release()
	in.host.notify("event/unsubscribe", EventUnsubscribeParams{Subscription: in.id})
}

// each gives take every event. It returns nil if take stops it, io.EOF after the last event, and else what went wrong.
func (in *inbox) each(ctx context.Context, take func(Event) bool) error {
	for {
		b, err := in.pop(ctx)
		if err != nil {
			return err
		}
		for _, event := range b.Events {
			if !take(event) {
				return nil
			}
		}
		b.taken()
		if b.Error != nil {
			return classify(SnaffleError{ErrorInfo: *b.Error})
		} else if b.Done {
			return io.EOF
		}
	}
}
