// Extensions: functions that run in this program, and this program as an extension of another.

package snaffle

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"sync"
)

// Extension is a function that runs in this program, or a file or program that the runtime starts.
type Extension struct {
	// Register adds the extension's tools, hooks and commands. It runs once, when the agent is made.
	Register func(api *ExtensionAPI) error
	// Path is a Python or JavaScript file that defines register, or any program.
	Path string
	// Args are the program's arguments.
	Args []string
	// Config is the extension's own settings.
	Config any
}

// ExtensionAPI is what an extension's Register is given. Things can be added only until Register returns.
type ExtensionAPI struct {
	// Agent is the agent that loaded it. Use it from callbacks: its calls fail until every Register has returned.
	Agent *Agent

	config any
	scope  *scope
	added  *Registration
	err    error
}

// Config reads the extension's own settings into v, as JSON.
func (api *ExtensionAPI) Config(v any) error {
	data, err := json.Marshal(api.config)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, v)
}

// On adds a hook, for an event whose answer counts.
func (api *ExtensionAPI) On(hook Hook) {
	wire, err := hook.register(api.open())
	api.added.Hooks, api.err = append(api.added.Hooks, wire), errors.Join(api.err, err)
}

// Tool adds a tool.
func (api *ExtensionAPI) Tool(tool Tool) {
	wire, err := tool.register(api.open())
	api.added.HostTools, api.err = append(api.added.HostTools, wire), errors.Join(api.err, err)
}

// Command adds /name, which turns the text after it into a prompt.
func (api *ExtensionAPI) Command(name string, expand func(ctx context.Context, args string) (string, error)) {
	callback := api.open().callback(name, typed(func(ctx context.Context, p CommandExpandParams) (any, error) {
		prompt, err := expand(ctx, p.Args)
		return CommandExpandResult{Prompt: prompt}, err
	}))
	api.added.Commands = append(api.added.Commands, Command{Callback: callback, Name: name})
}

// Subscribe watches every event, one at a time and in order.
func (api *ExtensionAPI) Subscribe(listen func(Event)) {
	s, w := api.open(), &watcher{listen: listen}
	s.watchers = append(s.watchers, w)
	api.added.Watchers = append(api.added.Watchers, s.sink(w.take))
}

// Submit stores a prompt in a session, as [Session.Submit] does.
func (api *ExtensionAPI) Submit(ctx context.Context, sessionID, prompt string, options ...RunOption) (*Receipt, error) {
	return (&Session{ID: sessionID, agent: api.Agent}).Submit(ctx, prompt, options...)
}

// open panics once Register has returned: a guard added then would be ignored, and must not seem to be in force.
func (api *ExtensionAPI) open() *scope {
	if api.scope == nil {
		panic("snaffle: an extension can add things only until its Register returns")
	}
	return api.scope
}

func (e Extension) load(agent *Agent, s *scope, added *Registration) error {
	api := &ExtensionAPI{Agent: agent, config: e.Config, scope: s, added: added}
	err := e.Register(api)
	api.scope = nil
	return errors.Join(err, api.err)
}

// ServeExtension runs this program as an extension, which the runtime starts on its own stdio. It returns when the
// runtime exits. From here on, what the program prints to os.Stdout goes to stderr.
func ServeExtension(register func(api *ExtensionAPI) error) {
	h, loader := newHost(), newScope()
	h.conn, os.Stdout = newConn(h, os.Stdout), os.Stderr
	loader.targets["extension/load"] = typed(func(_ context.Context, p ExtensionLoadParams) (any, error) {
		s, added := newScope(), &Registration{}
		err := Extension{Register: register, Config: p.Config}.load(newAgent(h, Options{}), s, added)
		h.retain(s)
		return added, err
	})
	h.retain(loader)
	h.conn.read(os.Stdin)
	h.conn.fail(newError(ErrorCodeRuntimeExited, "the runtime that started this extension exited"))
}

// watcher gives a listener its batches in order, and has no goroutine while there are none.
type watcher struct {
	listen func(Event)
	mu     sync.Mutex
	// last closes when the latest batch has been heard.
	last chan struct{}
}

func (w *watcher) take(b batch) {
	w.mu.Lock()
	defer w.mu.Unlock()
	previous, heard := w.last, make(chan struct{})
	w.last = heard
	go func() {
		defer close(heard)
		if previous != nil {
			<-previous
		}
		for _, event := range b.Events {
			w.hear(event)
		}
		b.taken()
	}()
}

// hear only logs a panic, because watching has no say in the run.
func (w *watcher) hear(event Event) {
	defer func() {
		if p := recover(); p != nil {
			slog.Warn("snaffle: an extension panicked", "event", event.Type(), "panic", p)
		}
	}()
	w.listen(event)
}

// flush waits until the listener has heard what has come so far.
func (w *watcher) flush(ctx context.Context) {
	w.mu.Lock()
	last := w.last
	w.mu.Unlock()
	if last != nil {
		select {
		case <-last:
		case <-ctx.Done():
		}
	}
}
