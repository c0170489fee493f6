// Package sample has what the examples share.
package sample

import (
	"context"
	"log"
	"os"
	"os/signal"

	"snaffle"
)

// Offline gives replies for Options.Script, or no script if SNAFFLE_MODEL names a real model.
func Offline(replies ...snaffle.ScriptReply) []snaffle.ScriptReply {
	if os.Getenv("SNAFFLE_MODEL") != "" {
		return nil
	}
	return replies
}

// Main runs an example, with a context that Ctrl-C ends and an empty folder that is removed afterwards.
func Main(example func(ctx context.Context, folder string) error) {
	folder, err := os.MkdirTemp("", "snaffle-example-")
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err = example(ctx, folder)
	stop()
	os.RemoveAll(folder)
	if err != nil {
		log.Fatal(err)
	}
}
