// Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.

package snaffle

import (
	"context"
	"time"
)

// Wait: Runs whatever a crash left unfinished, waits until the session is idle, and gives the result of that interval,
// or of the last one if it is idle already.
func (s *Session) Wait(ctx context.Context) (*RunResult, error) {
	return checked(s.agent.Client().SessionWait(ctx, SessionWaitParams{SessionID: s.ID}))
}

// Interrupt: Ends the active run as `interrupted`, and answers when it has ended. Queued prompts still run.
// Result: Whether a run was active.
func (s *Session) Interrupt(ctx context.Context) (bool, error) {
	result, err := s.agent.Client().SessionInterrupt(ctx, SessionInterruptParams{SessionID: s.ID})
	return orZero(result).Interrupted, err
}

// Messages: The messages on the active path, those that a summary stands in for included.
// Result: Oldest first.
func (s *Session) Messages(ctx context.Context) ([]Message, error) {
	result, err := s.agent.Client().SessionMessages(ctx, SessionMessagesParams{SessionID: s.ID})
	return orZero(result).Messages, err
}

// Tree: Every message of the session, on all branches.
// Result: Oldest first.
func (s *Session) Tree(ctx context.Context) ([]TreeNode, error) {
	result, err := s.agent.Client().SessionTree(ctx, SessionTreeParams{SessionID: s.ID})
	return orZero(result).Nodes, err
}

// RollbackOptions are the optional parameters of [Session.Rollback].
type RollbackOptions struct {
	// Before: Go to just before that message.
	Before bool
	// Files: Also put the workspace back as it was then.
	Files bool
}

// Rollback: Makes an earlier message, on any branch, the last one. Nothing is deleted, so a rollback can be rolled
// back.
// Result: The files that were changed or removed.
func (s *Session) Rollback(ctx context.Context, to string, options ...RollbackOptions) ([]string, error) {
	o := merged(options)
	result, err := s.agent.Client().SessionRollback(ctx, SessionRollbackParams{SessionID: s.ID, To: to, Before: o.Before, Files: o.Files})
	return orZero(result).Files, err
}

// Compact: Has the model summarise the history now.
func (s *Session) Compact(ctx context.Context, instructions string) (*SessionCompactResult, error) {
	return s.agent.Client().SessionCompact(ctx, SessionCompactParams{SessionID: s.ID, Instructions: instructions})
}

// SetModelOptions are the optional parameters of [Session.SetModel].
type SetModelOptions struct {
	// Provider: Its route.
	Provider string
}

// SetModel: Changes the model, from the next request on.
func (s *Session) SetModel(ctx context.Context, model string, options ...SetModelOptions) error {
	o := merged(options)
	_, err := s.agent.Client().SessionSet(ctx, SessionSetParams{SessionID: s.ID, Model: model, Provider: o.Provider})
	return err
}

// SetPermissionMode: Changes what runs without approval, from the next call on.
func (s *Session) SetPermissionMode(ctx context.Context, permissionMode PermissionMode) error {
	_, err := s.agent.Client().SessionSet(ctx, SessionSetParams{SessionID: s.ID, PermissionMode: permissionMode})
	return err
}

// UpdateOptions are the optional parameters of [Session.Update].
type UpdateOptions struct {
	// Title: Its title.
	Title string
	// Metadata: Its metadata, whole.
	Metadata map[string]any
}

// Update: Changes how the catalogue lists the session.
func (s *Session) Update(ctx context.Context, options ...UpdateOptions) (*SessionInfo, error) {
	o := merged(options)
	return s.agent.Client().SessionUpdate(ctx, SessionUpdateParams{SessionID: s.ID, Title: o.Title, Metadata: o.Metadata})
}

// Usage: What the session has used.
func (s *Session) Usage(ctx context.Context) (*SessionUsage, error) {
	return s.agent.Client().SessionUsage(ctx, SessionUsageParams{SessionID: s.ID})
}

// Checkout: Writes the files of a session in a cluster, as of its last stored result, into a folder.
// Result: The files that were too large to be kept, and so are missing.
func (s *Session) Checkout(ctx context.Context, folder string) ([]string, error) {
	result, err := s.agent.Client().SessionCheckout(ctx, SessionCheckoutParams{SessionID: s.ID, Folder: folder})
	return orZero(result).TooLarge, err
}

// Pending: The parked calls.
// Result: Those that wait for `resolve`.
func (s *Session) Pending(ctx context.Context) ([]PermissionRequest, error) {
	result, err := s.agent.Client().SessionPending(ctx, SessionPendingParams{SessionID: s.ID})
	return orZero(result).Requests, err
}

// Resolve: Answers a parked call, goes on with its run, and gives that run's result. Only the first answer counts; a
// repeat gives the same result.
func (s *Session) Resolve(ctx context.Context, id string, decision Decision) (*RunResult, error) {
	return checked(s.agent.Client().SessionResolve(ctx, SessionResolveParams{SessionID: s.ID, ID: id, Decision: decision}))
}

// Delete: Closes the session and deletes it, with its subagents' sessions and its snapshots.
func (s *Session) Delete(ctx context.Context) error {
	_, err := s.agent.Client().SessionDelete(ctx, SessionDeleteParams{SessionID: s.ID})
	return err
}

// ProposePlanOptions are the optional parameters of [Session.ProposePlan].
type ProposePlanOptions struct {
	// ExpiresIn: How long the plan can be approved. Default: 24 hours.
	ExpiresIn time.Duration
}

// ProposePlan: In `plan` mode, puts the model's last reply forward as the plan.
// Result: The plan's id.
func (s *Session) ProposePlan(ctx context.Context, prompt string, options ...ProposePlanOptions) (string, error) {
	o := merged(options)
	result, err := s.agent.Client().PlanPropose(ctx, PlanProposeParams{SessionID: s.ID, Prompt: prompt, ExpiresIn: o.ExpiresIn})
	return orZero(result).PlanID, err
}

// GetPlan: Gives a plan's text, and notes that it was fetched.
// Result: Its text.
func (s *Session) GetPlan(ctx context.Context, planID string) (string, error) {
	result, err := s.agent.Client().PlanGet(ctx, PlanGetParams{SessionID: s.ID, PlanID: planID})
	return orZero(result).Text, err
}

// ApprovePlanOptions are the optional parameters of [Session.ApprovePlan].
type ApprovePlanOptions struct {
	// PermissionMode: The mode to go on in. Default: `auto`.
	PermissionMode PermissionMode
}

// ApprovePlan: Leaves `plan` mode and carries the plan out.
func (s *Session) ApprovePlan(ctx context.Context, planID string, options ...ApprovePlanOptions) (*RunResult, error) {
	o := merged(options)
	return checked(s.agent.Client().PlanApprove(ctx, PlanApproveParams{SessionID: s.ID, PlanID: planID, PermissionMode: o.PermissionMode}))
}

// Models: The model catalogue.
// Result: Every known model.
func (a *Agent) Models(ctx context.Context) ([]ModelInfo, error) {
	result, err := a.Client().ModelList(ctx, ModelListParams{})
	return orZero(result).Models, err
}

// LoginProviders: The ways to log in.
// Result: All of them, usable or not.
func (a *Agent) LoginProviders(ctx context.Context) ([]LoginProvider, error) {
	result, err := a.Client().LoginProviders(ctx, LoginProvidersParams{})
	return orZero(result).Providers, err
}

// LoginChallenge: Starts a login.
func (a *Agent) LoginChallenge(ctx context.Context, provider string) (*LoginChallenge, error) {
	return a.Client().LoginChallenge(ctx, LoginChallengeParams{Provider: provider})
}

// Logout: Revokes and removes a stored credential.
func (a *Agent) Logout(ctx context.Context, provider string) (*LoginResult, error) {
	return a.Client().LoginLogout(ctx, LoginLogoutParams{Provider: provider})
}

// AddMCPServerOptions are the optional parameters of [Session.AddMCPServer].
type AddMCPServerOptions struct {
	// Persist: Whether to save it. Default: true.
	Persist *bool
}

// AddMCPServer: Connects a server to the session now, and saves it in the config file.
func (s *Session) AddMCPServer(ctx context.Context, name string, server MCPServer, options ...AddMCPServerOptions) (*MCPStatus, error) {
	o := merged(options)
	return s.agent.Client().MCPAdd(ctx, MCPAddParams{SessionID: s.ID, Name: name, Server: server, Persist: o.Persist})
}

// PersistMCPServer: Saves a server in the config file, without connecting.
// Result: The file.
func (a *Agent) PersistMCPServer(ctx context.Context, name string, server MCPServer) (string, error) {
	result, err := a.Client().MCPPersist(ctx, MCPPersistParams{Name: name, Server: server})
	return orZero(result).Path, err
}

// MCPStatus: Connects to the session's servers and reports on each.
// Result: One for each server.
func (s *Session) MCPStatus(ctx context.Context) ([]MCPStatus, error) {
	result, err := s.agent.Client().MCPStatus(ctx, MCPStatusParams{SessionID: s.ID})
	return orZero(result).Servers, err
}
