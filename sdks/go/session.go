// One conversation.

package snaffle

import (
	"cmp"
	"context"
	"io"
	"iter"
	"slices"
	"sync"
)

// Session is a stored conversation. It is safe for concurrent use.
type Session struct {
	ID string
	// Path is its log file, in the file store.
	Path string

	agent *Agent
}

// Run runs a prompt to its end. Ending ctx interrupts the run. A run that fails gives its result beside the error.
func (s *Session) Run(ctx context.Context, prompt string, options ...RunOption) (*RunResult, error) {
	return newRun(s.ID, prompt, options).do(ctx, s.agent, nil)
}

// Stream runs a prompt and yields its events; an error is the last thing yielded. Leaving the loop interrupts the run.
func (s *Session) Stream(ctx context.Context, prompt string, options ...RunOption) iter.Seq2[Event, error] {
	return newRun(s.ID, prompt, options).stream(ctx, s.agent)
}

// Submit stores a prompt, and returns before it runs.
func (s *Session) Submit(ctx context.Context, prompt string, options ...RunOption) (*Receipt, error) {
	r := newRun(s.ID, prompt, options)
	if r.listen != nil {
		return nil, newError(ErrorCodeConfigError, "Submit returns before there are events; use Subscribe in place of OnNotification")
	}
	return call[Receipt](ctx, s.agent, "session/submit", r.params, r.overrides...)
}

// Steer adds a prompt to the active run, at its next tool boundary.
func (s *Session) Steer(ctx context.Context, prompt string, options ...RunOption) (*Receipt, error) {
	return s.Submit(ctx, prompt, append(slices.Clip(options), StrategySteer)...)
}

// Subscribe attaches to the session, and gives its events from now on, for one loop. Leaving the loop, or ending ctx,
// detaches, and never interrupts a run.
func (s *Session) Subscribe(ctx context.Context) (iter.Seq2[Event, error], error) {
	return s.subscribe(ctx, nil)
}

// SubscribeAfter is [Session.Subscribe], starting with the stored events after seq.
func (s *Session) SubscribeAfter(ctx context.Context, seq int) (iter.Seq2[Event, error], error) {
	return s.subscribe(ctx, &seq)
}

func (s *Session) subscribe(ctx context.Context, after *int) (iter.Seq2[Event, error], error) {
	agent, err := s.agent.settings()
	if err != nil {
		return nil, err
	}
	c, err := s.agent.host.connection()
	if err != nil {
		return nil, err
	}
	inbox := s.agent.host.openInbox(agent.scopes...)
	params := SessionSubscribeParams{SessionID: s.ID, Subscription: inbox.id, After: after}
	if _, err := s.agent.Client().SessionSubscribe(ctx, params); err != nil {
		inbox.unsubscribe()
		return nil, err
	}
	unwatch := context.AfterFunc(c.life, func() { inbox.end(context.Cause(c.life)) })
	detach := sync.OnceFunc(func() {
		unwatch()
		inbox.end(cmp.Or(ctx.Err(), io.EOF))
		inbox.unsubscribe()
	})
	keep := context.AfterFunc(ctx, detach)
	return func(yield func(Event, error) bool) {
		defer detach()
		defer keep()
		if err := inbox.each(ctx, func(event Event) bool { return yield(event, nil) }); err != nil && err != io.EOF {
			yield(nil, err)
		}
	}, nil
}

// ForkOptions says what to copy. The zero value copies all of the active path.
type ForkOptions struct {
	// At is the id of the last message to copy.
	At string
	// Before leaves that message out.
	Before bool
	// ID is the new session's id.
	ID string
}

// Fork copies the conversation into a new session.
func (s *Session) Fork(ctx context.Context, options ...ForkOptions) (*Session, error) {
	o := merged(options)
	params := SessionForkParams{SessionID: s.ID, At: o.At, Before: o.Before, NewID: o.ID}
	return s.agent.opened(s.agent.Client().SessionFork(ctx, params))
}

// Export renders the whole session. An empty format is Markdown.
func (s *Session) Export(ctx context.Context, format ExportFormat) (string, error) {
	result, err := s.agent.Client().SessionExport(ctx, SessionExportParams{SessionID: s.ID, Format: cmp.Or(format, ExportFormatMarkdown)})
	return orZero(result).Text, err
}

// Close interrupts the run and frees the session's memory. It stays stored.
func (s *Session) Close(ctx context.Context) error {
	if s.agent.host.closed.Load() {
		return nil
	}
	_, err := s.agent.Client().SessionClose(ctx, SessionCloseParams{SessionID: s.ID})
	return err
}
