// Give the agent your own function, and get a typed answer. Both schemas come from structs.
package main

import (
	"context"
	"fmt"

	"examples/internal/sample"
	"snaffle"
)

type Lookup struct {
	Service string `json:"service" description:"Its short name."`
	Stage   string `json:"stage" enum:"test,live"`
}

type Answer struct {
	Version string `json:"version"`
}

var getVersion = snaffle.NewTool("get_version", "Look up what is deployed.", snaffle.TierRead,
	func(_ snaffle.ToolContext, in Lookup) (string, error) {
		fmt.Printf("looking up %+v\n", in)
		return map[string]string{"test": "2.5", "live": "2.4"}[in.Stage], nil
	})

func main() { sample.Main(ask) }

func ask(ctx context.Context, _ string) error {
	script := sample.Offline(
		snaffle.CallTool("get_version", map[string]any{"service": "web", "stage": "live"}),
		snaffle.Say(`{"version": "2.4"}`),
	)
	agent := snaffle.NewAgent(snaffle.Options{Script: script, Tools: []snaffle.Tool{getVersion}, Store: "memory"})
	defer agent.Close()

	answer, _, err := snaffle.RunAs[Answer](ctx, agent, "Which version of web is live?")
	if err != nil {
		return err
	}
	fmt.Println(answer.Version)
	return nil
}

// Output:
// looking up {Service:web Stage:live}
// 2.4
