// Shorthands for reading messages and results, and for writing prompts and scripts.

package snaffle

import (
	"encoding/base64"
	"strings"
)

// Text joins the message's text blocks, or its result's.
func (m Message) Text() string { return textOf(m.Content) }

func textOf(content []Block) string {
	var text strings.Builder
	for _, block := range content {
		switch block := block.(type) {
		case *Text:
			text.WriteString(block.Text)
		case *ToolResult:
			text.WriteString(textOf(block.Content))
		}
	}
	return text.String()
}

// Events gives the Notifications of the root session.
func (r *RunResult) Events() []Event {
	events := []Event{}
	for _, event := range r.Notifications {
		if event.GetSessionID() == r.SessionID {
			events = append(events, event)
		}
	}
	return events
}

// NewImage makes an image of its bytes.
func NewImage(data []byte, mediaType string) *Image {
	return &Image{MediaType: mediaType, Data: base64.StdEncoding.EncodeToString(data)}
}

// Say is a scripted reply of text.
func Say(text string) ScriptReply { return ScriptReply{Text: text} }

// CallTool is a scripted reply that calls one tool.
func CallTool(name string, input map[string]any) ScriptReply {
	return ScriptReply{ToolCalls: []ScriptCall{{Name: name, Input: input}}}
}
