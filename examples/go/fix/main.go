// Fix a project's failing test, and show the work as it happens. Run it from examples/go.
package main

import (
	"context"
	"fmt"
	"os"

	"examples/internal/sample"
	"snaffle"
)

func main() { sample.Main(fix) }

func fix(ctx context.Context, folder string) error {
	if err := os.CopyFS(folder, os.DirFS("../project")); err != nil {
		return err
	}
	test := snaffle.CallTool("bash", map[string]any{"command": "python3 -m unittest"})
	edit := snaffle.CallTool("edit", map[string]any{
		"file_path":  "invoice.py",
		"old_string": "    share = cents // people\n    return [share] * people",
		"new_string": "    return [(cents + i) // people for i in reversed(range(people))]",
	})
	done := snaffle.Say("No cent is lost now.")
	done.Expect = &snaffle.ScriptExpectation{Contains: []string{"OK"}}

	agent := snaffle.NewAgent(snaffle.Options{
		Script: sample.Offline(test, edit, test, done),
		Cwd:    folder,
		Store:  "memory",
		// The rule matters only where there is no sandbox; inside one, commands need no approval.
		Allow: []string{"bash(python3 -m unittest*)"},
	})
	defer agent.Close()

	for event, err := range agent.Stream(ctx, "Run `python3 -m unittest`, and fix what fails.") {
		if err != nil {
			return err
		}
		switch event := event.(type) {
		case *snaffle.TextDelta:
			fmt.Print(event.Text)
		case *snaffle.ToolStarted:
			fmt.Printf("[%s]\n", event.Tool)
		}
	}
	fmt.Println()
	return nil
}

// Output:
// [bash]
// [edit]
// [bash]
// No cent is lost now.
