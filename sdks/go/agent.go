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
	"sync"
)

// Agent is options, and one runtime process that serves all its sessions. It is safe for concurrent use.
type Agent struct {
	host     *host
	settings func() (settings, error)
}

// NewAgent makes an agent. Nothing starts, and no option is checked, until its first call.
func NewAgent(options Options) *Agent {
	h := newHost()
	h.connect = func() (*conn, func(), error) { return start(h, options) }
	return newAgent(h, nil, options)
}

func newAgent(h *host, parent *Agent, options Options) *Agent {
	a := &Agent{host: h}
	a.settings = sync.OnceValues(func() (settings, error) {
		own, err := a.prepare(options)
		if parent == nil {
			own.scopes[0].lasting = true
			h.retain(own.scopes...)
			return own, err
		}
		if options.Executable != "" || options.Cluster != nil {
			err = newError(ErrorCodeConfigError, "Executable and Cluster are fixed when the runtime starts; use NewAgent")
		}
		if err != nil {
			return own, err
		}
		base, err := parent.settings()
		return base.startingPoint(own.own).under(own), err
	})
	return a
}

// WithOptions gives an agent with the options that are set here replaced. The two share one runtime.
func (a *Agent) WithOptions(options Options) *Agent { return newAgent(a.host, a, options) }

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
func (a *Agent) Sessions(ctx context.Context, filter SessionFilter) iter.Seq2[SessionInfo, error] {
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

// Models gives the model catalogue.
func (a *Agent) Models(ctx context.Context) ([]ModelInfo, error) {
	result, err := a.Client().ModelList(ctx, ModelListParams{})
	return orZero(result).Models, err
}

// LoginProviders gives the ways to log in.
func (a *Agent) LoginProviders(ctx context.Context) ([]LoginProvider, error) {
	result, err := a.Client().LoginProviders(ctx, LoginProvidersParams{})
	return orZero(result).Providers, err
}

// LoginChallenge starts a login.
func (a *Agent) LoginChallenge(ctx context.Context, provider string) (*LoginChallenge, error) {
	return a.Client().LoginChallenge(ctx, LoginChallengeParams{Provider: provider})
}

// CompleteLogin finishes a login with a key, a code or the browser's last address. With "" it waits for the browser.
func (a *Agent) CompleteLogin(ctx context.Context, challenge *LoginChallenge, value string) (*LoginResult, error) {
	return a.Client().LoginComplete(ctx, LoginCompleteParams{ChallengeID: challenge.ID, Value: value})
}

// Logout revokes and removes a stored credential.
func (a *Agent) Logout(ctx context.Context, provider string) (*LoginResult, error) {
	return a.Client().LoginLogout(ctx, LoginLogoutParams{Provider: provider})
}

// PersistMCPServer saves an MCP server in the config file without connecting, and gives the file's path.
func (a *Agent) PersistMCPServer(ctx context.Context, name string, server MCPServer) (string, error) {
	result, err := a.Client().MCPPersist(ctx, MCPPersistParams{Name: name, Server: server})
	return orZero(result).Path, err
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

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
