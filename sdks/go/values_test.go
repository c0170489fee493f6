// How Go's own values cross the wire.

package snaffle

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestZeroIsAbsentAndEmptyIsNot(t *testing.T) {
	equal(t, string(must(json.Marshal(Options{}))), `{}`)
	options := Options{Tools: []Tool{}, MaxRetries: Ptr(0), Rules: Ptr(false), Timeout: 1500 * time.Millisecond}
	equal(t, string(must(json.Marshal(options))), `{"max_retries":0,"rules":false,"timeout":1.5,"tools":[]}`)
}

func TestEventsSurviveJSON(t *testing.T) {
	for _, text := range []string{
		`{"attempt":1,"delay":0.25,"error":{"code":"Newer","message":"m","retry_after":2},"session_id":"s","type":"retrying"}`,
		`{"message":{"content":[{"type":"hologram","n":1}],"id":"m","role":"user"},"session_id":"s","type":"message"}`,
		`{"type":"newer","session_id":"s","more":[1]}`,
	} {
		event := must(UnmarshalEvent([]byte(text)))
		equal(t, event.GetSessionID(), "s")
		equal(t, string(must(json.Marshal(event))), text)
	}
}

func TestSecretsAreNeverPrinted(t *testing.T) {
	secret := map[string]string{"name": "sk-secret"}
	options := Options{
		Model: "shown", APIKey: "sk-secret", Env: secret, Cluster: &ClusterOptions{Postgres: "sk-secret"},
		MCPServers: map[string]MCPServer{"a": {Headers: secret}}, Extra: object{"api_key": "sk-secret"},
	}
	var out bytes.Buffer
	for _, verb := range []string{"%v", "%+v", "%#v", "%s"} {
		fmt.Fprintf(&out, verb+verb+verb, options, &options, NewAgent(options))
	}
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "options", options)
	if text := out.String(); strings.Contains(text, "sk-secret") || !strings.Contains(text, "shown") {
		t.Error(text)
	}
}

func TestSchemaFollowsEncodingJSON(t *testing.T) {
	type Base struct {
		ID uint `json:"id"`
	}
	type Node struct {
		Base
		Why     string `json:"why" description:"First." enum:"a,b"`
		At      *time.Time
		Next    []Node `json:"next,omitempty"`
		Skipped func() `json:"-"`
	}
	body := `"additionalProperties":false,"properties":{"id":{"minimum":0,"type":"integer"},` +
		`"why":{"description":"First.","enum":["a","b"],"type":"string"},"At":{"format":"date-time","type":"string"},` +
		`"next":{"items":{"$ref":"#/$defs/type1"},"type":"array"}},"required":["id","why"],"type":"object"`
	equal(t, string(must(SchemaFor[Node]())), `{"$defs":{"type1":{`+body+`}},`+body+`}`)
	_, err := SchemaFor[struct{ C chan int }]()
	as[*ConfigError](t, err)
}

func TestLargeIntegersKeepEveryDigit(t *testing.T) {
	type ID struct {
		N int64 `json:"n"`
	}
	const n = 1<<62 + 1
	echo := NewTool("echo", "Echoes.", TierRead, func(_ ToolContext, in ID) (string, error) { return fmt.Sprint(in.N), nil })
	agent := testAgent(t, Options{Tools: []Tool{echo}})
	output, result, err := RunAs[ID](ctx, agent, "go", script(CallTool("echo", object{"n": n}), Say(fmt.Sprintf(`{"n":%d}`, n))))
	equal(t, must(output, err).N, n)
	equal(t, toolMessage(result).Text(), fmt.Sprint(n))
}

func TestInvalidUTF8IsReplaced(t *testing.T) {
	raw := plainTool("raw", func(ToolContext) (json.RawMessage, error) { return []byte("[\"\xff\"]"), nil })
	result := must(testAgent(t, Options{Tools: []Tool{raw}}).Run(ctx, "a\xffb", script(CallTool("raw", nil), Say("ok"))))
	equal(t, result.Messages[0].Text(), "a\uFFFDb")
	equal(t, strings.Contains(toolMessage(result).Text(), "\uFFFD"), true)
}

func TestErrorsAreFoundByClassAndByBase(t *testing.T) {
	result, err := testAgent(t, script(ScriptReply{Error: ProviderErrorKindAuth, Text: "bad key"})).Run(ctx, "go")
	err = fmt.Errorf("wrapped: %w", err)
	equal(t, as[*ProviderError](t, err).Kind, ProviderErrorKindAuth)
	equal(t, as[*SnaffleError](t, err).Result, result)
	equal(t, result.StopReason, StopReasonError)
}

func TestPanicsAndUnsendableValuesAreErrorResults(t *testing.T) {
	for want, run := range map[string]func(ToolContext) (any, error){
		"panic: boom": func(ToolContext) (any, error) { panic("boom") },
		"as JSON":     func(ToolContext) (any, error) { return make(chan int), nil },
	} {
		agent := testAgent(t, Options{Tools: []Tool{plainTool("bad", run)}})
		message := toolMessage(must(agent.Run(ctx, "go", script(CallTool("bad", nil), Say("ok")))))
		if !message.Content[0].(*ToolResult).IsError || !strings.Contains(message.Text(), want) {
			t.Errorf("got %q, want an error with %q", message.Text(), want)
		}
	}
}

func TestPerCallHooksDoNotDisplaceAnExtensionsGuard(t *testing.T) {
	var last Event
	freeze := Extension{Register: func(api *ExtensionAPI) error {
		api.Subscribe(func(event Event) { last = event })
		api.On(NewHook(func(context.Context, *ToolCallHook) (HookAnswer, error) {
			return HookAnswer{Decision: Deny{Reason: "frozen"}}, nil
		}))
		return nil
	}}
	look := plainTool("look", func(ToolContext) (string, error) { return "", nil })
	agent := testAgent(t, Options{Tools: []Tool{look}, Extensions: []Extension{freeze}})
	result := must(agent.Run(ctx, "go", script(CallTool("look", nil), Say("ok")), Options{Hooks: []Hook{}}))
	equal(t, len(result.Denials), 1)
	equal(t, last.Type(), "run_ended")
}

func TestAnExtensionProgramMayPrintAndCallTheAPIAndExitsWithItsRuntime(t *testing.T) {
	child := exec.CommandContext(ctx, must(os.Executable()), "as-extension")
	stdin, stdout := must(child.StdinPipe()), json.NewDecoder(must(child.StdoutPipe()))
	equal(t, child.Start(), nil)
	exchange := func(format string, args ...any) (reply envelope) {
		fmt.Fprintf(stdin, `{"jsonrpc":"2.0",`+format+"}\n", args...)
		if err := stdout.Decode(&reply); err != nil {
			t.Fatal(err)
		}
		return reply
	}
	loaded := exchange(`"id":1,"method":"extension/load","params":{"path":"","config":{"say":"listed: "}}`)
	callback := must(decodeValue[Registration](loaded.Result)).Commands[0].Callback
	request := exchange(`"id":2,"method":"command/expand","params":{"callback":%q,"session_id":"s","args":""}`, callback)
	equal(t, request.Method+string(request.Params), "model/list{}")
	expanded := exchange(`"id":%d,"result":{"models":[{"id":"m","provider":"p"}]}`, *request.ID)
	equal(t, string(expanded.Result), `{"prompt":"listed: true"}`)
	stdin.Close()
	equal(t, child.Wait(), nil)
}

// forgetful accepts everything and keeps nothing. The methods that it lacks panic.
type forgetful struct{ Store }

func (forgetful) Create(context.Context, SessionInfo) (bool, error) { return true, nil }

func TestCheckStoreFailsABrokenStore(t *testing.T) {
	equal(t, strings.Contains(as[*StoreError](t, CheckStore(ctx, forgetful{})).Message, "contract"), true)
}

func TestRegisterThatCallsItsAgentFailsAndDoesNotHang(t *testing.T) {
	register := func(api *ExtensionAPI) error {
		_, err := api.Agent.Models(ctx)
		return err
	}
	_, err := testAgent(t, Options{Extensions: []Extension{{Register: register}}}).Run(ctx, "go")
	equal(t, strings.Contains(as[*ConfigError](t, err).Message, "until Register has returned"), true)
}

func FuzzSplitAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{`[]`, ` [ 1 , "a\"],\\" , {"b":[{},":"]} , [[]] ] `, `null`, `[1,`, `["a`, `{}`, `[1]]`, ``} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := split(data, '[')
		var want []json.RawMessage
		if json.Unmarshal(data, &want) == nil {
			equal(t, err, nil)
			equal(t, fmt.Sprintf("%q", got), fmt.Sprintf("%q", want))
		}
	})
}
