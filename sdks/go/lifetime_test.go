// Cancellation, concurrency, and what stays alive for how long.

package snaffle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

func stuckSession(t *testing.T) (session *Session, started, cancelled chan struct{}) {
	stuck, started, cancelled := stuckTool()
	agent := testAgent(t, Options{Tools: []Tool{stuck}, Script: []ScriptReply{CallTool("stuck", nil), Say("next")}})
	return must(agent.NewSession(ctx)), started, cancelled
}

func eventually(t *testing.T, what string, holds func() bool) {
	for !holds() {
		if ctx.Err() != nil {
			t.Fatal("never true: ", what)
		}
		time.Sleep(time.Millisecond)
	}
}

func TestCancellingARunCancelsItsToolAndLeavesTheSessionClean(t *testing.T) {
	session, started, cancelled := stuckSession(t)
	runCtx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		wait(t, started)
	}()
	_, err := session.Run(runCtx, "go")
	equal(t, errors.Is(err, context.Canceled), true)
	wait(t, cancelled)
	equal(t, must(session.Run(ctx, "again", StrategyReject)).Text, "next")
}

func TestBreakInterruptsTheRunBeforeTheLoopIsLeft(t *testing.T) {
	session, _, _ := stuckSession(t)
	for event, err := range session.Stream(ctx, "go") {
		if must(event, err).Type() == "tool_started" {
			break
		}
	}
	equal(t, must(session.Run(ctx, "again", StrategyReject)).Text, "next")
}

func TestLeavingASubscriptionDoesNotInterrupt(t *testing.T) {
	session, _, _ := stuckSession(t)
	events := must(session.Subscribe(ctx))
	must(session.Submit(ctx, "go"))
	for event, err := range events {
		if must(event, err).Type() == "tool_started" {
			break
		}
	}
	equal(t, must(session.Interrupt(ctx)), true)
}

func TestConcurrentRunsWhoseToolsCallTheAgentGetTheirOwnCallbacks(t *testing.T) {
	agent := testAgent(t, Options{})
	var group sync.WaitGroup
	for i := range 50 {
		group.Add(1)
		go func() {
			defer group.Done()
			ask := plainTool("ask", func(ctx ToolContext) (string, error) {
				inner, err := agent.Run(ctx, "inner", script(Say(fmt.Sprint("inner ", i))))
				return orZero(inner).Text, err
			})
			replies := script(CallTool("ask", nil), Say(fmt.Sprint("outer ", i)))
			result := must(agent.Run(ctx, "outer", Options{Tools: []Tool{ask}}, replies, OnNotification(func(Event) {})))
			equal(t, toolMessage(result).Text(), fmt.Sprint("inner ", i))
		}()
	}
	group.Wait()
}

func TestPassingCallbacksLastUntilTheirRunEndsAndNoLonger(t *testing.T) {
	agent := testAgent(t, Options{})
	late := Options{Tools: []Tool{plainTool("late", func(ToolContext) (string, error) { return "still here", nil })}}
	slowCall := CallTool("late", nil)
	slowCall.Delay = 100 * time.Millisecond
	session := must(agent.NewSession(ctx))
	must(session.Submit(ctx, "go", late, script(slowCall, Say("ok"))))
	equal(t, toolMessage(must(session.Wait(ctx))).Text(), "still here")
	must(agent.Run(ctx, "go", late, script(Say("per call"))))
	must(agent.WithOptions(late).Run(ctx, "go", script(Say("copy"))))
	eventually(t, "no callback is held", func() bool {
		agent.host.mu.Lock()
		defer agent.host.mu.Unlock()
		return len(agent.host.targets) == 0 && len(agent.host.holders) == 1
	})
}

func TestWhenTheRuntimeDiesWaitingCallsFailAndTheNextStartsAnother(t *testing.T) {
	session, started, cancelled := stuckSession(t)
	events := must(session.Subscribe(ctx))
	pid := must(session.agent.Client().Initialize(ctx, InitializeParams{ProtocolVersion: ProtocolVersion})).PID
	go func() {
		wait(t, started)
		must(os.FindProcess(pid)).Kill()
	}()
	_, err := session.Run(ctx, "go")
	as[*RuntimeExited](t, err)
	for _, err = range events {
	}
	as[*RuntimeExited](t, err)
	wait(t, cancelled)
	equal(t, must(session.agent.Run(ctx, "go", script(Say("back")))).Text, "back")
}

func TestCloseFromAnotherGoroutineEndsTheRunAndLeavesNoGoroutine(t *testing.T) {
	session, started, _ := stuckSession(t)
	go func() {
		wait(t, started)
		session.agent.Close()
	}()
	if result, err := session.Run(ctx, "go"); err == nil {
		equal(t, result.StopReason, StopReasonInterrupted)
	} else {
		as[*RuntimeExited](t, err)
	}
	_, err := session.Run(ctx, "again")
	equal(t, strings.Contains(as[*RuntimeExited](t, err).Message, "closed"), true)
	eventually(t, "the connection's goroutines are gone", func() bool {
		stacks := make([]byte, 1<<20)
		text := string(stacks[:runtime.Stack(stacks, true)])
		return !strings.Contains(text, "/conn.go") && !strings.Contains(text, "/process.go")
	})
}

func TestARuntimeThatCannotWorkIsReportedWithTheCause(t *testing.T) {
	t.Setenv("SNAFFLE_CLUSTER_BIN", program(t, `echo "cluster $1" >&2`))
	for want, options := range map[string]Options{
		"exit status 3). Its last output:\nout of luck": {Executable: program(t, "echo 'out of luck' >&2; exit 3")},
		"not the snaffle protocol":                      {Executable: program(t, "echo hello; exec cat >/dev/null")},
		"Options.Executable or SNAFFLE_BIN":             {Executable: t.TempDir() + "/absent"},
		"cluster serve":                                 {Cluster: &ClusterOptions{Temporal: "127.0.0.1:1"}},
	} {
		_, err := testAgent(t, options).Run(ctx, "go")
		if message := as[*SnaffleError](t, err).Message; !strings.Contains(message, want) {
			t.Errorf("got %q, want %q in it", message, want)
		}
	}
}

func TestQueryAndRuntimeInfoNeedNoAgent(t *testing.T) {
	var last Event
	for event, err := range Query(ctx, "go", Options{NoConfig: true, Store: "memory", Tools: Builtins(), Script: []ScriptReply{Say("once")}}) {
		last = must(event, err)
	}
	equal(t, last.(*RunEnded).Text, "once")
	equal(t, must(RuntimeInfo(ctx)).ProtocolVersion, ProtocolVersion)
}

func TestAPromptQueuedBehindAParkedRunKeepsItsCallbacks(t *testing.T) {
	save := Tool{Name: "save", Tier: TierWrite, Run: func(ToolContext, json.RawMessage) (any, error) { return "saved", nil }}
	park := func(context.Context, PermissionRequest) (Decision, error) { return Park{}, nil }
	late := plainTool("late", func(ToolContext) (string, error) { return "still here", nil })
	slowCall := CallTool("late", nil)
	slowCall.Delay = 100 * time.Millisecond
	agent := testAgent(t, script(CallTool("save", nil), Say("one"), slowCall, Say("two")))
	session := must(agent.WithOptions(Options{Tools: []Tool{save}, OnPermission: park}).NewSession(ctx))
	equal(t, must(session.Run(ctx, "go")).StopReason, StopReasonParked)
	must(session.Submit(ctx, "next", Options{Tools: []Tool{late}}))
	equal(t, must(session.Resolve(ctx, must(session.Pending(ctx))[0].ID, Allow{})).Text, "one")
	must(session.Wait(ctx))
	messages := must(session.Messages(ctx))
	equal(t, messages[2].Text(), "saved")
	equal(t, messages[6].Text(), "still here")
}
