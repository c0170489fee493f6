// The demo's Go program. Usage: go run . OPTIONS_AS_JSON PROMPT
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"snaffle"
)

func main() {
	// The rule matters only where there is no sandbox; inside one, commands need no approval.
	options := snaffle.Options{Store: "memory", Allow: []string{"bash(python3 -m unittest*)"}}
	if err := json.Unmarshal([]byte(os.Args[1]), &options); err != nil {
		log.Fatal(err)
	}
	agent := snaffle.NewAgent(options)
	defer agent.Close()

	for event, err := range agent.Stream(context.Background(), os.Args[2]) {
		if err != nil {
			log.Fatal(err)
		}
		switch event := event.(type) {
		case *snaffle.TextDelta:
			fmt.Print(event.Text)
		case *snaffle.ToolStarted:
			input, _ := json.Marshal(event.Input)
			fmt.Printf("  [%s] %.100s\n", event.Tool, input)
		}
	}
}
