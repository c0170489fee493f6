// Keep a conversation on disk, fork it, and list what is stored.
package main

import (
	"context"
	"fmt"

	"examples/internal/sample"
	"snaffle"
)

func main() { sample.Main(converse) }

func converse(ctx context.Context, folder string) error {
	agent := snaffle.NewAgent(snaffle.Options{
		Script:     sample.Offline(snaffle.Say("Noted."), snaffle.Say("Then it is on Monday.")),
		Tools:      []snaffle.Tool{},
		SessionDir: folder, // By default, they go to your state directory.
	})
	defer agent.Close()

	session, err := agent.CreateSession(ctx, "release")
	if err != nil {
		return err
	}
	if _, err := session.Run(ctx, "The release is on Friday."); err != nil {
		return err
	}
	fork, err := session.Fork(ctx, snaffle.ForkOptions{ID: "delay"})
	if err != nil {
		return err
	}
	result, err := fork.Run(ctx, "Suppose that it slips by three days.")
	if err != nil {
		return err
	}
	fmt.Println(result.Text)

	stored := 0
	for _, err := range agent.Sessions(ctx, snaffle.SessionFilter{}) {
		if err != nil {
			return err
		}
		stored++
	}
	fmt.Println("stored:", stored)
	return nil
}

// Output:
// Then it is on Monday.
// stored: 2
