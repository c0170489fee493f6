// Package snaffle runs a tool-using agent on any model.
//
//	agent := snaffle.NewAgent(snaffle.Options{Model: "claude-opus-5", Cwd: "repo"})
//	defer agent.Close()
//	result, err := agent.Run(ctx, "Why does the deploy fail?")
//
// All behaviour is in the snaffle binary, which an [Agent] starts on first use. Errors are found with [errors.As]:
// as their class, such as [*ProviderError], or as [*SnaffleError].
package snaffle

import (
	"context"
	"iter"
	"sync/atomic"
)

// Agent is options, and one runtime process that serves all its sessions. It is safe for concurrent use.
type Agent struct {
	host *host
	// prepared is set once the extensions are loaded. It is a function, so that printing the agent shows no key.
	prepared atomic.Pointer[func() (settings, error)]
}

// NewAgent makes an agent, and loads its extensions. The runtime starts at its first call, which reports bad options.
func NewAgent(options Options) *Agent {
	h := newHost()
	h.connect = func() (*conn, func(), error) { return start(h, options) }
	return newAgent(h, options)
}

func newAgent(h *host, options Options) *Agent {
	a := &Agent{host: h}
	own, err := a.prepare(options)
	own.scopes[0].lasting = true
	h.retain(own.scopes...)
	return a.ready(own, err)
}

func (a *Agent) ready(s settings, err error) *Agent {
	a.prepared.Store(Ptr(func() (settings, error) { return s, err }))
	return a
}

func (a *Agent) settings() (settings, error) {
	if prepared := a.prepared.Load(); prepared != nil {
		return (*prepared)()
	}
	return settings{}, newError(ErrorCodeConfigError,
		"an extension cannot call its agent until Register has returned; call it from a tool, hook or command")
}

// WithOptions gives an agent with the options that are set here replaced. The two share one runtime.
func (a *Agent) WithOptions(options Options) *Agent {
	derived := &Agent{host: a.host}
	base, err := a.settings()
	if options.Executable != "" || options.Cluster != nil {
		err = newError(ErrorCodeConfigError, "Executable and Cluster are fixed when the runtime starts; use NewAgent")
	}
	if err != nil {
		return derived.ready(base, err)
	}
	own, err := derived.prepare(options)
	return derived.ready(base.startingPoint(own.own).under(own), err)
}

// Client gives the generated low-level API.
func (a *Agent) Client() Client { return Client{a} }

// Close ends the runtime, with its runs and their commands. Sessions stay stored.
func (a *Agent) Close() error {
	a.host.close()
	return nil
}

// Run runs a prompt to its end, in a new session unless [InSession] is given. Ending ctx interrupts the run. A run
// that fails gives its result beside the error.
func (a *Agent) Run(ctx context.Context, prompt string, options ...RunOption) (*RunResult, error) {
	return newRun("", prompt, options).do(ctx, a, nil)
}

// Stream runs a prompt and yields its events; an error is the last thing yielded. Leaving the loop interrupts the run.
func (a *Agent) Stream(ctx context.Context, prompt string, options ...RunOption) iter.Seq2[Event, error] {
	return newRun("", prompt, options).stream(ctx, a)
}

// NewSession makes a session.
func (a *Agent) NewSession(ctx context.Context) (*Session, error) { return a.Session(ctx, "") }

// Session opens a stored session. With an empty id it makes a new one.
func (a *Agent) Session(ctx context.Context, id string) (*Session, error) {
	return a.opened(a.Client().SessionOpen(ctx, SessionOpenParams{SessionID: id}))
}

// CreateSession opens the session with this id, and makes it if it does not exist.
func (a *Agent) CreateSession(ctx context.Context, id string) (*Session, error) {
	return a.opened(a.Client().SessionOpen(ctx, SessionOpenParams{SessionID: id, Create: true}))
}

func (a *Agent) opened(info *SessionInfo, err error) (*Session, error) {
	if err != nil {
		return nil, err
	}
	return &Session{ID: info.ID, Path: info.Path, agent: a}, nil
}

// SessionFilter picks sessions. The zero value picks all.
type SessionFilter struct {
	// Cwd picks those of one workspace.
	Cwd string
	// Metadata picks those with these values.
	Metadata map[string]any
}

// Sessions yields the stored sessions, the most recently changed first. It fetches them a page at a time.
func (a *Agent) Sessions(ctx context.Context, filters ...SessionFilter) iter.Seq2[SessionInfo, error] {
	filter := merged(filters)
	return func(yield func(SessionInfo, error) bool) {
		params := SessionListParams{Cwd: filter.Cwd, Metadata: filter.Metadata}
		for {
			page, err := a.Client().SessionList(ctx, params)
			if err != nil {
				yield(SessionInfo{}, err)
				return
			}
			for _, info := range page.Sessions {
				if !yield(info, nil) {
					return
				}
			}
			if params.Cursor = page.NextCursor; params.Cursor == "" {
				return
			}
		}
	}
}

// CompleteLogin finishes a login with a key, a code or the browser's last address. With "" it waits for the browser.
func (a *Agent) CompleteLogin(ctx context.Context, challenge *LoginChallenge, value string) (*LoginResult, error) {
	return a.Client().LoginComplete(ctx, LoginCompleteParams{ChallengeID: challenge.ID, Value: value})
}

// Query runs one prompt on an agent of its own, and yields the events.
func Query(ctx context.Context, prompt string, options Options) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		agent := NewAgent(options)
		defer agent.Close()
		agent.Stream(ctx, prompt)(yield)
	}
}

// Runtime describes a snaffle binary.
type Runtime struct {
	Path            string
	Version         string
	ProtocolVersion int
}

// RuntimeInfo says which binary an agent would start, and its version.
func RuntimeInfo(ctx context.Context) (Runtime, error) {
	path, err := findBinary(Options{})
	if err != nil {
		return Runtime{}, err
	}
	agent := NewAgent(Options{Executable: path})
	defer agent.Close()
	hello, err := agent.Client().Initialize(ctx, InitializeParams{ProtocolVersion: ProtocolVersion})
	return Runtime{path, orZero(hello).Version, orZero(hello).ProtocolVersion}, err
}
