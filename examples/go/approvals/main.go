// Park a call until someone approves it. The answer can come days later, in another process.
package main

import (
	"context"
	"fmt"

	"examples/internal/sample"
	"snaffle"
)

type Refund struct {
	Order int `json:"order"`
}

var refund = snaffle.NewTool("refund", "Refund an order.", snaffle.TierExec,
	func(_ snaffle.ToolContext, in Refund) (string, error) {
		fmt.Println("refunding order", in.Order)
		return "refunded", nil
	})

func park(context.Context, snaffle.PermissionRequest) (snaffle.Decision, error) {
	return snaffle.Park{}, nil
}

func main() { sample.Main(approve) }

func approve(ctx context.Context, folder string) error {
	options := snaffle.Options{Tools: []snaffle.Tool{refund}, OnPermission: park, SessionDir: folder}

	options.Script = sample.Offline(snaffle.CallTool("refund", map[string]any{"order": 17}))
	first := snaffle.NewAgent(options)
	parked, err := first.Run(ctx, "Refund order 17.")
	first.Close()
	if err != nil {
		return err
	}
	fmt.Println(parked.StopReason)

	options.Script = sample.Offline(snaffle.Say("Order 17 is refunded."))
	second := snaffle.NewAgent(options)
	defer second.Close()
	session, err := second.Session(ctx, parked.SessionID)
	if err != nil {
		return err
	}
	pending, err := session.Pending(ctx)
	if err != nil {
		return err
	}
	for _, request := range pending {
		result, err := session.Resolve(ctx, request.ID, snaffle.Allow{})
		if err != nil {
			return err
		}
		fmt.Println(result.Text)
	}
	return nil
}

// Output:
// parked
// refunding order 17
// Order 17 is refunded.
