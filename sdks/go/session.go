// One conversation.

package snaffle

import (
	"cmp"
	"context"
	"io"
	"iter"
	"slices"
	"sync"
	"time"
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

// Interrupt ends the active run as interrupted. It gives false if there was none.
func (s *Session) Interrupt(ctx context.Context) (bool, error) {
	result, err := s.agent.Client().SessionInterrupt(ctx, SessionInterruptParams{SessionID: s.ID})
	return orZero(result).Interrupted, err
}

// Wait waits until the session is idle, and gives the result of that interval.
func (s *Session) Wait(ctx context.Context) (*RunResult, error) {
	return checked(s.agent.Client().SessionWait(ctx, SessionWaitParams{SessionID: s.ID}))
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

// Messages gives the messages on the active path, oldest first.
func (s *Session) Messages(ctx context.Context) ([]Message, error) {
	result, err := s.agent.Client().SessionMessages(ctx, SessionMessagesParams{SessionID: s.ID})
	return orZero(result).Messages, err
}

// Tree gives every message, on all branches.
func (s *Session) Tree(ctx context.Context) ([]TreeNode, error) {
	result, err := s.agent.Client().SessionTree(ctx, SessionTreeParams{SessionID: s.ID})
	return orZero(result).Nodes, err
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
func (s *Session) Fork(ctx context.Context, o ForkOptions) (*Session, error) {
	params := SessionForkParams{SessionID: s.ID, At: o.At, Before: o.Before, NewID: o.ID}
	return s.agent.opened(s.agent.Client().SessionFork(ctx, params))
}

// RollbackOptions says how far to go back.
type RollbackOptions struct {
	// Before goes to just before the message.
	Before bool
	// Files also puts the workspace back as it was then.
	Files bool
}

// Rollback makes an earlier message the last one, and gives the files that changed.
func (s *Session) Rollback(ctx context.Context, to string, o RollbackOptions) ([]string, error) {
	params := SessionRollbackParams{SessionID: s.ID, To: to, Before: o.Before, Files: o.Files}
	result, err := s.agent.Client().SessionRollback(ctx, params)
	return orZero(result).Files, err
}

// Compact has the model summarise the history now. instructions, which may be empty, say what to keep.
func (s *Session) Compact(ctx context.Context, instructions string) (*SessionCompactResult, error) {
	return s.agent.Client().SessionCompact(ctx, SessionCompactParams{SessionID: s.ID, Instructions: instructions})
}

// SetModel changes the model, from the next request on. It takes an id, or provider/id.
func (s *Session) SetModel(ctx context.Context, model string) error {
	_, err := s.agent.Client().SessionSet(ctx, SessionSetParams{SessionID: s.ID, Model: model})
	return err
}

// SetPermissionMode changes what runs without approval, from the next call on.
func (s *Session) SetPermissionMode(ctx context.Context, mode PermissionMode) error {
	_, err := s.agent.Client().SessionSet(ctx, SessionSetParams{SessionID: s.ID, PermissionMode: mode})
	return err
}

// Update changes how the catalogue lists the session. An empty title, or nil metadata, stays as it is.
func (s *Session) Update(ctx context.Context, title string, metadata map[string]any) (*SessionInfo, error) {
	return s.agent.Client().SessionUpdate(ctx, SessionUpdateParams{SessionID: s.ID, Title: title, Metadata: metadata})
}

// Usage gives what the session has used.
func (s *Session) Usage(ctx context.Context) (*SessionUsage, error) {
	return s.agent.Client().SessionUsage(ctx, SessionUsageParams{SessionID: s.ID})
}

// Export renders the whole session.
func (s *Session) Export(ctx context.Context, format ExportFormat) (string, error) {
	result, err := s.agent.Client().SessionExport(ctx, SessionExportParams{SessionID: s.ID, Format: format})
	return orZero(result).Text, err
}

// AddMCPServer connects an MCP server now, and saves it in the config file.
func (s *Session) AddMCPServer(ctx context.Context, name string, server MCPServer) (*MCPStatus, error) {
	return s.agent.Client().MCPAdd(ctx, MCPAddParams{SessionID: s.ID, Name: name, Server: server})
}

// MCPStatus connects to the session's MCP servers, and reports on each.
func (s *Session) MCPStatus(ctx context.Context) ([]MCPStatus, error) {
	result, err := s.agent.Client().MCPStatus(ctx, MCPStatusParams{SessionID: s.ID})
	return orZero(result).Servers, err
}

// PlanOptions says how to propose a plan. The zero value proposes the last reply, for 24 hours.
type PlanOptions struct {
	// Prompt is run first.
	Prompt string
	// ExpiresIn is how long the plan can be approved.
	ExpiresIn time.Duration
}

// ProposePlan, in plan mode, puts the model's last reply forward as the plan, and gives the plan's id.
func (s *Session) ProposePlan(ctx context.Context, o PlanOptions) (string, error) {
	result, err := s.agent.Client().PlanPropose(ctx, PlanProposeParams{SessionID: s.ID, Prompt: o.Prompt, ExpiresIn: o.ExpiresIn})
	return orZero(result).PlanID, err
}

// GetPlan gives a plan's text.
func (s *Session) GetPlan(ctx context.Context, planID string) (string, error) {
	result, err := s.agent.Client().PlanGet(ctx, PlanGetParams{SessionID: s.ID, PlanID: planID})
	return orZero(result).Text, err
}

// ApprovePlan leaves plan mode for mode, which is auto if it is empty, and carries the plan out.
func (s *Session) ApprovePlan(ctx context.Context, planID string, mode PermissionMode) (*RunResult, error) {
	return checked(s.agent.Client().PlanApprove(ctx, PlanApproveParams{SessionID: s.ID, PlanID: planID, PermissionMode: mode}))
}

// Pending gives the parked calls.
func (s *Session) Pending(ctx context.Context) ([]PermissionRequest, error) {
	result, err := s.agent.Client().SessionPending(ctx, SessionPendingParams{SessionID: s.ID})
	return orZero(result).Requests, err
}

// Resolve answers a parked call with [Allow] or [Deny], and goes on with its run.
func (s *Session) Resolve(ctx context.Context, id string, decision Decision) (*RunResult, error) {
	return checked(s.agent.Client().SessionResolve(ctx, SessionResolveParams{SessionID: s.ID, ID: id, Decision: decision}))
}

// Close interrupts the run and frees the session's memory. It stays stored.
func (s *Session) Close(ctx context.Context) error {
	_, err := s.agent.Client().SessionClose(ctx, SessionCloseParams{SessionID: s.ID})
	return err
}

// Delete closes the session and deletes it.
func (s *Session) Delete(ctx context.Context) error {
	_, err := s.agent.Client().SessionDelete(ctx, SessionDeleteParams{SessionID: s.ID})
	return err
}
