// Fix has an agent fix a folder's failing tests, and shows its progress.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"

	"snaffle"
)

func main() {
	options := snaffle.Options{OnPermission: keepFiles}
	flag.StringVar(&options.Cwd, "cwd", ".", "the folder")
	flag.StringVar(&options.Model, "model", "", "the model")
	flag.Parse()
	if err := fix(options); err != nil {
		log.Fatal(err)
	}
}

func keepFiles(_ context.Context, request snaffle.PermissionRequest) (snaffle.Decision, error) {
	if request.Destructive {
		return snaffle.Deny{Reason: "nothing may be deleted"}, nil
	}
	return nil, nil
}

func fix(options snaffle.Options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	agent := snaffle.NewAgent(options)
	defer agent.Close()

	for event, err := range agent.Stream(ctx, "Run the tests, and fix what fails.") {
		if err != nil {
			return err
		}
		switch event := event.(type) {
		case *snaffle.TextDelta:
			fmt.Print(event.Text)
		case *snaffle.ToolStarted:
			fmt.Printf("\n[%s]\n", event.Tool)
		case *snaffle.RunEnded:
			fmt.Printf("\n%d output tokens\n", event.Usage.OutputTokens)
		}
	}
	return nil
}
