// What the tests share: the real binary, with no config and a workspace of its own.

package snaffle

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

var ctx context.Context

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, "as-extension") {
		ServeExtension(noisyExtension)
		return
	}
	if os.Getenv("SNAFFLE_BIN") == "" {
		os.Setenv("SNAFFLE_BIN", "../../target/debug/snaffle")
	}
	var cancel context.CancelFunc
	ctx, cancel = context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	m.Run()
}

func noisyExtension(api *ExtensionAPI) error {
	fmt.Println("noise")
	var config struct{ Say string }
	api.Command("models", func(ctx context.Context, _ string) (string, error) {
		models, err := api.Agent.Models(ctx)
		return fmt.Sprint(config.Say, len(models) > 0), err
	})
	return api.Config(&config)
}

func testAgent(t *testing.T, options Options) *Agent {
	options.NoConfig, options.Store, options.Cwd = true, StoreKindMemory, t.TempDir()
	if options.Tools == nil {
		options.Tools = []Tool{}
	}
	agent := NewAgent(options)
	t.Cleanup(func() { agent.Close() })
	return agent
}

func script(replies ...ScriptReply) Options { return Options{Script: replies} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %.300v, want %.300v", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func as[E error](t *testing.T, err error) (target E) {
	t.Helper()
	if !errors.As(err, &target) {
		t.Fatalf("got %T (%v), want %T", err, err, target)
	}
	return target
}

func plainTool[Out any](name string, run func(ToolContext) (Out, error)) Tool {
	return NewTool(name, name, TierRead, func(ctx ToolContext, _ struct{}) (Out, error) { return run(ctx) })
}

// stuckTool waits until it is cancelled.
func stuckTool() (tool Tool, started, cancelled chan struct{}) {
	started, cancelled = make(chan struct{}), make(chan struct{})
	return plainTool("stuck", func(ctx ToolContext) (any, error) {
		close(started)
		<-ctx.Done()
		close(cancelled)
		return nil, ctx.Err()
	}), started, cancelled
}

func wait(t *testing.T, done <-chan struct{}) {
	select {
	case <-done:
	case <-ctx.Done():
		t.Error("it never happened")
	}
}

func toolMessage(result *RunResult) Message {
	return result.Messages[slices.IndexFunc(result.Messages, func(m Message) bool { return m.Role == RoleTool })]
}

func program(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "program")
	return must(path, os.WriteFile(path, []byte("#!/bin/sh\n"+text), 0o755))
}
