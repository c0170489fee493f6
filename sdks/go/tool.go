// Tools: the built-in ones by name, and those that run in this program.

package snaffle

import (
	"context"
	"encoding/json"
	"fmt"
)

// Tool is a tool of your own or, with only a Name, a built-in one.
type Tool struct {
	Name string
	// Description tells the model what it does and when to use it.
	Description string
	// Tier is what it can do, which decides whether a call needs approval.
	Tier Tier
	// InputSchema is the JSON Schema of its arguments, as a map or a json.RawMessage. Default: no arguments.
	InputSchema any
	// Run returns a string, an *Image, a ToolCallResult, or any value that marshals to JSON. Its error, or its panic,
	// goes to the model as an error result.
	Run func(ctx ToolContext, input json.RawMessage) (any, error)

	err error
}

// ToolContext is a tool call's context. It ends when the run is interrupted or the time is up.
type ToolContext struct {
	context.Context
	SessionID string
	CallID    string
	// Metadata is the session's.
	Metadata map[string]any
}

// NewTool makes a tool of a function. The schema of its arguments follows from In, as [SchemaFor] describes.
func NewTool[In, Out any](name, description string, tier Tier, run func(ToolContext, In) (Out, error)) Tool {
	schema, err := SchemaFor[In]()
	decoded := func(ctx ToolContext, raw json.RawMessage) (any, error) {
		input, err := decodeValue[In](raw)
		if err != nil {
			return nil, fmt.Errorf("invalid arguments: %w", err)
		}
		return run(ctx, input)
	}
	return Tool{Name: name, Description: description, Tier: tier, InputSchema: schema, Run: decoded, err: err}
}

// Builtins gives built-in tools by name. With no names it gives an empty list, which means no tools.
func Builtins(names ...string) []Tool {
	tools := make([]Tool, len(names))
	for i, name := range names {
		tools[i].Name = name
	}
	return tools
}

// UnmarshalJSON reads the name of a built-in tool, as in stored options.
func (t *Tool) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &t.Name) }

func (t Tool) builtin() bool {
	return t.Run == nil && t.Tier == "" && t.Description == "" && t.InputSchema == nil
}

func (t Tool) register(s *scope) (HostTool, error) {
	if t.Run == nil || t.Tier == "" {
		return HostTool{}, newError(ErrorCodeConfigError, "the tool `%s` needs Run and a Tier of read, write or exec", t.Name)
	}
	if t.InputSchema == nil {
		t.InputSchema = object{"type": "object", "properties": object{}}
	}
	// The input stays text until the tool's own type takes it, so that large integers keep every digit.
	type params struct {
		ToolCallParams
		Input json.RawMessage `json:"input"`
	}
	name := s.callback(t.Name, typed(func(ctx context.Context, p params) (any, error) {
		value, err := t.Run(ToolContext{ctx, p.SessionID, p.CallID, p.Metadata}, p.Input)
		return toolResult(value), err
	}))
	return HostTool{Callback: name, Name: t.Name, Description: t.Description, InputSchema: t.InputSchema, Tier: t.Tier}, t.err
}

func toolResult(value any) any {
	switch value := value.(type) {
	case ToolCallResult, *ToolCallResult:
		return value
	case nil:
		return ToolCallResult{Content: []Block{}}
	case string:
		return ToolCallResult{Content: []Block{&Text{Text: value}}}
	case Block:
		return ToolCallResult{Content: []Block{value}}
	case []Block:
		return ToolCallResult{Content: value}
	}
	return ToolCallResult{Value: value}
}
