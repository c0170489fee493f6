// The driver for the Go SDK. bench/driver.py has the protocol.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"snaffle"
)

type report struct {
	Chars  int     `json:"chars"`
	Deltas int     `json:"deltas"`
	Delays []int64 `json:"delays,omitempty"`
}

var ctx = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func look[Event any](context.Context, Event) (snaffle.HookAnswer, error) {
	return snaffle.HookAnswer{}, nil
}

func options(mode string) snaffle.Options {
	options := snaffle.Options{Model: os.Getenv("MODEL"), BaseURL: os.Getenv("MODEL_URL"), APIKey: "dummy", MaxTurns: 2000}
	type number struct {
		N int `json:"n"`
	}
	type text struct {
		Text string `json:"text"`
	}
	echo := func(tier snaffle.Tier) []snaffle.Tool {
		run := func(_ snaffle.ToolContext, in text) (string, error) { return in.Text, nil }
		return []snaffle.Tool{snaffle.NewTool("echo", "Repeats the text.", tier, run)}
	}
	switch mode {
	case "tool":
		run := func(_ snaffle.ToolContext, in number) (string, error) { return fmt.Sprint("pong-", in.N), nil }
		ping := snaffle.NewTool("ping", "Answers pong.", snaffle.TierRead, run)
		options.Tools = append(snaffle.Builtins("read", "write", "edit", "bash", "ls", "grep", "find"), ping)
	case "echo":
		options.Tools = echo(snaffle.TierRead)
	case "hooks":
		options.Tools = echo(snaffle.TierRead)
		options.Hooks = []snaffle.Hook{
			snaffle.NewHook(look[*snaffle.ToolCallHook]),
			snaffle.NewHook(look[*snaffle.ToolResultHook]),
		}
	case "permission":
		options.Tools = echo(snaffle.TierWrite)
		options.OnPermission = func(context.Context, snaffle.PermissionRequest) (snaffle.Decision, error) {
			return snaffle.Allow{}, nil
		}
	}
	return options
}

func stored(agent *snaffle.Agent, line string) int {
	verb, id, _ := strings.Cut(line, " ")
	if verb == "list" {
		return len(must(agent.Client().SessionList(ctx, snaffle.SessionListParams{Limit: 50})).Sessions)
	}
	session := must(agent.Session(ctx, id))
	switch verb {
	case "open":
		return len(must(json.Marshal(must(session.Usage(ctx)))))
	case "fork":
		return len(must(session.Fork(ctx, snaffle.ForkOptions{})).ID)
	}
	return len(must(session.Export(ctx, "html")))
}

func load(agent *snaffle.Agent, count int) (all report) {
	reports := make([]report, count)
	var running sync.WaitGroup
	for i := range reports {
		running.Add(1)
		go func() {
			defer running.Done()
			for event, err := range agent.Stream(ctx, "Go.") {
				if delta, ok := must(event, err).(*snaffle.TextDelta); ok {
					now := time.Now().UnixMicro()
					for _, sent := range strings.Fields(delta.Text) {
						reports[i].Delays = append(reports[i].Delays, now-must(strconv.ParseInt(sent, 10, 64)))
					}
					reports[i].Deltas++
				}
			}
		}()
	}
	running.Wait()
	for _, one := range reports {
		all.Delays, all.Deltas = append(all.Delays, one.Delays...), all.Deltas+one.Deltas
	}
	return all
}

func answer(agent *snaffle.Agent, mode, line string) (seen report) {
	switch mode {
	case "load":
		return load(agent, must(strconv.Atoi(line)))
	case "stored":
		return report{Chars: stored(agent, line)}
	}
	session := must(agent.NewSession(ctx))
	if mode != "stream" {
		return report{Chars: len(must(session.Run(ctx, line)).Text)}
	}
	for event, err := range session.Stream(ctx, line) {
		if delta, ok := must(event, err).(*snaffle.TextDelta); ok {
			seen.Chars += len(delta.Text)
			seen.Deltas++
		}
	}
	return seen
}

func main() {
	agent := snaffle.NewAgent(options(os.Args[1]))
	defer agent.Close()
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fmt.Printf("%s\n", must(json.Marshal(answer(agent, os.Args[1], lines.Text()))))
	}
}
