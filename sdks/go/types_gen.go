// Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.

package snaffle

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"time"
)

// ProtocolVersion is the version of the protocol that this package speaks.
const ProtocolVersion = 1

// ErrorCode: The class of an error.
type ErrorCode string

// The values of [ErrorCode]. A newer runtime may send others.
const (
	ErrorCodeConfigError ErrorCode = "ConfigError"

	ErrorCodeProviderError ErrorCode = "ProviderError"

	ErrorCodeMaxTurnsExceeded ErrorCode = "MaxTurnsExceeded"

	ErrorCodeBudgetExceeded ErrorCode = "BudgetExceeded"

	ErrorCodeSessionBusy ErrorCode = "SessionBusy"

	ErrorCodeSessionNotFound ErrorCode = "SessionNotFound"

	ErrorCodeRuntimeNotFound ErrorCode = "RuntimeNotFound"

	ErrorCodeRuntimeExited ErrorCode = "RuntimeExited"

	ErrorCodeStoreError ErrorCode = "StoreError"

	ErrorCodeOutputError ErrorCode = "OutputError"

	ErrorCodeHookDenied ErrorCode = "HookDenied"

	ErrorCodePlanRefused ErrorCode = "PlanRefused"

	ErrorCodeRollbackRefused ErrorCode = "RollbackRefused"

	ErrorCodeLimitExceeded ErrorCode = "LimitExceeded"

	ErrorCodeLoginError ErrorCode = "LoginError"

	ErrorCodeCallbackError ErrorCode = "CallbackError"

	ErrorCodeCancelled ErrorCode = "Cancelled"

	ErrorCodeMethodNotFound ErrorCode = "MethodNotFound"

	ErrorCodeInvalidRequest ErrorCode = "InvalidRequest"

	ErrorCodeInternalError ErrorCode = "InternalError"
)

// ProviderErrorKind: How a model request failed.
type ProviderErrorKind string

// The values of [ProviderErrorKind]. A newer runtime may send others.
const (
	ProviderErrorKindAuth ProviderErrorKind = "auth"

	ProviderErrorKindQuota ProviderErrorKind = "quota"

	ProviderErrorKindRateLimit ProviderErrorKind = "rate_limit"

	ProviderErrorKindContextOverflow ProviderErrorKind = "context_overflow"

	ProviderErrorKindInvalidRequest ProviderErrorKind = "invalid_request"

	ProviderErrorKindNotFound ProviderErrorKind = "not_found"

	ProviderErrorKindOverloaded ProviderErrorKind = "overloaded"

	ProviderErrorKindServer ProviderErrorKind = "server"

	ProviderErrorKindNetwork ProviderErrorKind = "network"

	ProviderErrorKindTimeout ProviderErrorKind = "timeout"

	ProviderErrorKindBadResponse ProviderErrorKind = "bad_response"
)

// Tier: What a tool can do: only look, change things, or run anything.
type Tier string

// The values of [Tier].
const (
	TierRead Tier = "read"

	TierWrite Tier = "write"

	TierExec Tier = "exec"
)

// Role: Who a message is from.
type Role string

// The values of [Role].
const (
	RoleUser Role = "user"

	RoleAssistant Role = "assistant"

	RoleTool Role = "tool"
)

// Finish: Why the model ended one reply. `pause` asks for the turn to be sent back so that it can go on.
type Finish string

// The values of [Finish]. A newer runtime may send others.
const (
	FinishEndTurn Finish = "end_turn"

	FinishToolUse Finish = "tool_use"

	FinishMaxTokens Finish = "max_tokens"

	FinishRefusal Finish = "refusal"

	FinishPause Finish = "pause"
)

// PermissionMode: A preset of the policy. `manual` is another name for `ask`.
type PermissionMode string

// The values of [PermissionMode].
const (
	PermissionModeAuto PermissionMode = "auto"

	PermissionModeAsk PermissionMode = "ask"

	PermissionModeManual PermissionMode = "manual"

	PermissionModePlan PermissionMode = "plan"

	PermissionModeYolo PermissionMode = "yolo"
)

// PermissionDefault: What happens to a call unless the program says otherwise.
type PermissionDefault string

// The values of [PermissionDefault].
const (
	PermissionDefaultAllow PermissionDefault = "allow"

	PermissionDefaultDeny PermissionDefault = "deny"
)

// Outcome: What was decided about a call.
type Outcome string

// The values of [Outcome].
const (
	OutcomeAllowed Outcome = "allowed"

	OutcomeDenied Outcome = "denied"

	OutcomeParked Outcome = "parked"
)

// HookName: An event whose answer counts.
type HookName string

// The values of [HookName].
const (
	HookNamePrompt HookName = "prompt"

	HookNameModelRequest HookName = "model_request"

	HookNameToolCall HookName = "tool_call"

	HookNameToolResult HookName = "tool_result"

	HookNameCompaction HookName = "compaction"

	HookNameStop HookName = "stop"
)

// CompactionTrigger: What started a compaction: `compact()`, a nearly full window, or an overflow error.
type CompactionTrigger string

// The values of [CompactionTrigger]. A newer runtime may send others.
const (
	CompactionTriggerManual CompactionTrigger = "manual"

	CompactionTriggerThreshold CompactionTrigger = "threshold"

	CompactionTriggerOverflow CompactionTrigger = "overflow"
)

// MCPState: The state of a connection to an MCP server.
type MCPState string

// The values of [MCPState]. A newer runtime may send others.
const (
	MCPStateConnected MCPState = "connected"

	MCPStatePending MCPState = "pending"

	MCPStateFailed MCPState = "failed"

	MCPStateDisabled MCPState = "disabled"
)

// Effort: How hard the model should think. Each model gets the nearest level that it accepts.
type Effort string

// The values of [Effort].
const (
	EffortNone Effort = "none"

	EffortMinimal Effort = "minimal"

	EffortLow Effort = "low"

	EffortMedium Effort = "medium"

	EffortHigh Effort = "high"

	EffortXhigh Effort = "xhigh"

	EffortMax Effort = "max"
)

// StoreKind: Where sessions are kept. `host` is a store in the client.
type StoreKind string

// The values of [StoreKind].
const (
	StoreKindFile StoreKind = "file"

	StoreKindMemory StoreKind = "memory"

	StoreKindHost StoreKind = "host"
)

// Durability: When the log is synced to disk: never; at a receipt, before a write or exec tool and at the end of a run;
// or at every append.
type Durability string

// The values of [Durability].
const (
	DurabilityNone Durability = "none"

	DurabilityCheckpoints Durability = "checkpoints"

	DurabilityAlways Durability = "always"
)

// Wire: A provider's request and stream format.
type Wire string

// The values of [Wire].
const (
	WireAnthropic Wire = "anthropic"

	WireOpenaiChat Wire = "openai-chat"

	WireOpenaiResponses Wire = "openai-responses"

	WireGemini Wire = "gemini"

	WireBedrock Wire = "bedrock"
)

// StopReason: Why a run ended. SDKs raise the run's `error` for `max_turns`, `budget` and `error`.
type StopReason string

// The values of [StopReason]. A newer runtime may send others.
const (
	StopReasonDone StopReason = "done"

	StopReasonInterrupted StopReason = "interrupted"

	StopReasonMaxTokens StopReason = "max_tokens"

	StopReasonRefusal StopReason = "refusal"

	StopReasonParked StopReason = "parked"

	StopReasonMaxTurns StopReason = "max_turns"

	StopReasonBudget StopReason = "budget"

	StopReasonError StopReason = "error"
)

// Strategy: What a prompt does while a run is active: wait its turn, join at the next tool boundary, fail with
// `SessionBusy`, abandon the run and start from before it, or run beside it in a new session.
type Strategy string

// The values of [Strategy].
const (
	StrategyEnqueue Strategy = "enqueue"

	StrategySteer Strategy = "steer"

	StrategyReject Strategy = "reject"

	StrategyRollback Strategy = "rollback"

	StrategyFork Strategy = "fork"
)

// SettingsSource: Where stored options came from: the agent's options, or a call such as `set_model`.
type SettingsSource string

// The values of [SettingsSource].
const (
	SettingsSourceAgent SettingsSource = "agent"

	SettingsSourceSet SettingsSource = "set"
)

// PlanState: How far a plan has come.
type PlanState string

// The values of [PlanState].
const (
	PlanStateProposed PlanState = "proposed"

	PlanStateFetched PlanState = "fetched"

	PlanStateApproved PlanState = "approved"
)

// ExportFormat: Markdown, or one self-contained HTML page. `md` is another name for `markdown`.
type ExportFormat string

// The values of [ExportFormat].
const (
	ExportFormatMarkdown ExportFormat = "markdown"

	ExportFormatMd ExportFormat = "md"

	ExportFormatHTML ExportFormat = "html"
)

// LoginStatus: Whether a login can be used.
type LoginStatus string

// The values of [LoginStatus]. A newer runtime may send others.
const (
	LoginStatusAvailable LoginStatus = "available"

	LoginStatusComingSoon LoginStatus = "coming_soon"
)

// Block: One part of a message.
//
// It is one of:
//   - [*Text]
//   - [*Reasoning]
//   - [*ToolCall]
//   - [*ToolResult]
//   - [*Image]
//   - [*Document]
//   - [*File]
//   - [*Opaque]
//   - [*UnknownBlock]
type Block interface {
	// Type is its name on the wire.
	Type() string
	isBlock()
}

// UnmarshalBlock decodes any [Block] from its JSON.
func UnmarshalBlock(data []byte) (Block, error) {
	tag, err := typeOf(data)
	if err != nil {
		return nil, err
	}
	switch tag {
	case "text":
		return decodePointer[Text](data)
	case "reasoning":
		return decodePointer[Reasoning](data)
	case "tool_call":
		return decodePointer[ToolCall](data)
	case "tool_result":
		return decodePointer[ToolResult](data)
	case "image":
		return decodePointer[Image](data)
	case "document":
		return decodePointer[Document](data)
	case "file":
		return decodePointer[File](data)
	case "opaque":
		return decodePointer[Opaque](data)
	}
	v, err := decodePointer[UnknownBlock](data)
	v.Raw = append(v.Raw, data...)
	return v, err
}

// UnknownBlock is a member of [Block] that is newer than this package.
type UnknownBlock struct {
	// Raw is the JSON that came.
	Raw json.RawMessage `json:"-"`
}

// Type is its name on the wire.
func (v *UnknownBlock) Type() string {
	tag, _ := typeOf(v.Raw)
	return tag
}

// MarshalJSON gives the JSON that came.
func (v UnknownBlock) MarshalJSON() ([]byte, error) { return v.Raw, nil }

func (*UnknownBlock) isBlock() {}

// Decision: A guard's answer. SDKs let the first field be passed by position.
//
// It is one of:
//   - [Allow]
//   - [Deny]
//   - [Ask]
//   - [Park]
type Decision interface {
	// Type is its name on the wire.
	Type() string
	isDecision()
}

// UnmarshalDecision decodes any [Decision] from its JSON.
func UnmarshalDecision(data []byte) (Decision, error) {
	tag, err := typeOf(data)
	if err != nil {
		return nil, err
	}
	switch tag {
	case "allow":
		return decodeValue[Allow](data)
	case "deny":
		return decodeValue[Deny](data)
	case "ask":
		return decodeValue[Ask](data)
	case "park":
		return decodeValue[Park](data)
	}
	return nil, fmt.Errorf("snaffle: %q is no type of Decision", tag)
}

// HookEvent: What a hook is asked about.
//
// It is one of:
//   - [*PromptHook]
//   - [*ModelRequestHook]
//   - [*ToolCallHook]
//   - [*ToolResultHook]
//   - [*CompactionHook]
//   - [*StopHook]
//   - [*UnknownHookEvent]
type HookEvent interface {
	// Type is its name on the wire.
	Type() string
	// GetSessionID gives the SessionID field.
	GetSessionID() string
	// GetMetadata gives the Metadata field.
	GetMetadata() map[string]any
	// GetAncestry gives the Ancestry field.
	GetAncestry() []Ancestor
	isHookEvent()
}

// UnmarshalHookEvent decodes any [HookEvent] from its JSON.
func UnmarshalHookEvent(data []byte) (HookEvent, error) {
	tag, err := typeOf(data)
	if err != nil {
		return nil, err
	}
	switch tag {
	case "prompt":
		return decodePointer[PromptHook](data)
	case "model_request":
		return decodePointer[ModelRequestHook](data)
	case "tool_call":
		return decodePointer[ToolCallHook](data)
	case "tool_result":
		return decodePointer[ToolResultHook](data)
	case "compaction":
		return decodePointer[CompactionHook](data)
	case "stop":
		return decodePointer[StopHook](data)
	}
	v, err := decodePointer[UnknownHookEvent](data)
	v.Raw = append(v.Raw, data...)
	return v, err
}

// UnknownHookEvent is a member of [HookEvent] that is newer than this package.
type UnknownHookEvent struct {
	// Raw is the JSON that came.
	Raw json.RawMessage `json:"-"`
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Metadata: The session's metadata.
	Metadata map[string]any `json:"metadata"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
}

// Type is its name on the wire.
func (v *UnknownHookEvent) Type() string {
	tag, _ := typeOf(v.Raw)
	return tag
}

// MarshalJSON gives the JSON that came.
func (v UnknownHookEvent) MarshalJSON() ([]byte, error) { return v.Raw, nil }

func (*UnknownHookEvent) isHookEvent() {}

// GetSessionID implements [HookEvent].
func (v *UnknownHookEvent) GetSessionID() string { return v.SessionID }

// GetMetadata implements [HookEvent].
func (v *UnknownHookEvent) GetMetadata() map[string]any { return v.Metadata }

// GetAncestry implements [HookEvent].
func (v *UnknownHookEvent) GetAncestry() []Ancestor { return v.Ancestry }

// Event: Something that happened in a session.
//
// It is one of:
//   - [*PromptQueued]
//   - [*RunStarted]
//   - [*ReplyStarted]
//   - [*TextDelta]
//   - [*ReasoningDelta]
//   - [*ToolInputDelta]
//   - [*Retrying]
//   - [*MessageAdded]
//   - [*ToolStarted]
//   - [*ToolOutput]
//   - [*ToolDenied]
//   - [*ToolParked]
//   - [*Compacted]
//   - [*RolledBack]
//   - [*Notice]
//   - [*RunEnded]
//   - [*UnknownEvent]
type Event interface {
	// Type is its name on the wire.
	Type() string
	// GetSessionID gives the SessionID field.
	GetSessionID() string
	// GetSeq gives the Seq field.
	GetSeq() int
	// GetAncestry gives the Ancestry field.
	GetAncestry() []Ancestor
	isEvent()
}

// UnmarshalEvent decodes any [Event] from its JSON.
func UnmarshalEvent(data []byte) (Event, error) {
	tag, err := typeOf(data)
	if err != nil {
		return nil, err
	}
	switch tag {
	case "prompt_queued":
		return decodePointer[PromptQueued](data)
	case "run_started":
		return decodePointer[RunStarted](data)
	case "reply_started":
		return decodePointer[ReplyStarted](data)
	case "text_delta":
		return decodePointer[TextDelta](data)
	case "reasoning_delta":
		return decodePointer[ReasoningDelta](data)
	case "tool_input_delta":
		return decodePointer[ToolInputDelta](data)
	case "retrying":
		return decodePointer[Retrying](data)
	case "message":
		return decodePointer[MessageAdded](data)
	case "tool_started":
		return decodePointer[ToolStarted](data)
	case "tool_output":
		return decodePointer[ToolOutput](data)
	case "tool_denied":
		return decodePointer[ToolDenied](data)
	case "tool_parked":
		return decodePointer[ToolParked](data)
	case "compacted":
		return decodePointer[Compacted](data)
	case "rolled_back":
		return decodePointer[RolledBack](data)
	case "notice":
		return decodePointer[Notice](data)
	case "run_ended":
		return decodePointer[RunEnded](data)
	}
	v, err := decodePointer[UnknownEvent](data)
	v.Raw = append(v.Raw, data...)
	return v, err
}

// UnknownEvent is a member of [Event] that is newer than this package.
type UnknownEvent struct {
	// Raw is the JSON that came.
	Raw json.RawMessage `json:"-"`
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
}

// Type is its name on the wire.
func (v *UnknownEvent) Type() string {
	tag, _ := typeOf(v.Raw)
	return tag
}

// MarshalJSON gives the JSON that came.
func (v UnknownEvent) MarshalJSON() ([]byte, error) { return v.Raw, nil }

func (*UnknownEvent) isEvent() {}

// GetSessionID implements [Event].
func (v *UnknownEvent) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *UnknownEvent) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *UnknownEvent) GetAncestry() []Ancestor { return v.Ancestry }

// EntryBody: What a log entry records.
//
// It is one of:
//   - [SettingsEntry]
//   - [SetupEntry]
//   - [PromptEntry]
//   - [RunStartedEntry]
//   - [MessageEntry]
//   - [DecisionEntry]
//   - [ResolvedEntry]
//   - [FilesEntry]
//   - [SpentEntry]
//   - [CompactionEntry]
//   - [RollbackEntry]
//   - [ForkedEntry]
//   - [PlanEntry]
//   - [RunEndedEntry]
type EntryBody interface {
	// Type is its name on the wire.
	Type() string
	isEntryBody()
}

// UnmarshalEntryBody decodes any [EntryBody] from its JSON.
func UnmarshalEntryBody(data []byte) (EntryBody, error) {
	tag, err := typeOf(data)
	if err != nil {
		return nil, err
	}
	switch tag {
	case "settings":
		return decodeValue[SettingsEntry](data)
	case "setup":
		return decodeValue[SetupEntry](data)
	case "prompt":
		return decodeValue[PromptEntry](data)
	case "run_started":
		return decodeValue[RunStartedEntry](data)
	case "message":
		return decodeValue[MessageEntry](data)
	case "decision":
		return decodeValue[DecisionEntry](data)
	case "resolved":
		return decodeValue[ResolvedEntry](data)
	case "files":
		return decodeValue[FilesEntry](data)
	case "spent":
		return decodeValue[SpentEntry](data)
	case "compaction":
		return decodeValue[CompactionEntry](data)
	case "rollback":
		return decodeValue[RollbackEntry](data)
	case "forked":
		return decodeValue[ForkedEntry](data)
	case "plan":
		return decodeValue[PlanEntry](data)
	case "run_ended":
		return decodeValue[RunEndedEntry](data)
	}
	return nil, fmt.Errorf("snaffle: %q is no type of EntryBody", tag)
}

// decodeField decodes one field of a struct. It adds durations and unions to what encoding/json knows.
func decodeField(data []byte, field any) (err error) {
	switch field := field.(type) {
	case *time.Duration:
		*field, err = decodeSeconds(data)
	case *Block:
		*field, err = UnmarshalBlock(data)
	case *[]Block:
		*field, err = decodeList(data, UnmarshalBlock)
	case *Decision:
		*field, err = UnmarshalDecision(data)
	case *[]Decision:
		*field, err = decodeList(data, UnmarshalDecision)
	case *HookEvent:
		*field, err = UnmarshalHookEvent(data)
	case *[]HookEvent:
		*field, err = decodeList(data, UnmarshalHookEvent)
	case *Event:
		*field, err = UnmarshalEvent(data)
	case *[]Event:
		*field, err = decodeList(data, UnmarshalEvent)
	case *EntryBody:
		*field, err = UnmarshalEntryBody(data)
	case *[]EntryBody:
		*field, err = decodeList(data, UnmarshalEntryBody)
	case *[]Message:
		*field, err = decodeList(data, decodeValue[Message])
	case *[]ScriptReply:
		*field, err = decodeList(data, decodeValue[ScriptReply])
	case *[]Options:
		*field, err = decodeList(data, decodeValue[Options])
	case *[]TreeNode:
		*field, err = decodeList(data, decodeValue[TreeNode])
	default:
		err = decodeInto(data, field)
	}
	return err
}

// Empty: Nothing to report.
type Empty struct{}

// MarshalJSON gives its form on the wire.
func (v Empty) MarshalJSON() ([]byte, error) { return marshal(&v) }

// ErrorInfo: An error. It is the `data` of a JSON-RPC error, and the `error` of a failed run.
type ErrorInfo struct {
	// Code: Its class.
	Code ErrorCode `json:"code"`
	// Message: The cause and, where there is one, the fix.
	Message string `json:"message"`
	// Kind: For a `ProviderError`, how the request failed.
	Kind ProviderErrorKind `json:"kind,omitempty"`
	// Status: For a `ProviderError`, the HTTP status.
	Status int `json:"status,omitempty"`
	// RetryAfter: For a `ProviderError`, how long the service asked us to wait.
	RetryAfter time.Duration `json:"retry_after,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v ErrorInfo) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *ErrorInfo) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// Text: Text.
type Text struct {
	// Text: The text.
	Text string `json:"text"`
	// Opaque: Provider data that must go back unchanged, to the provider and model that made it.
	Opaque json.RawMessage `json:"opaque,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v Text) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "text".
func (*Text) Type() string { return "text" }

func (*Text) isBlock() {}

// Reasoning: The model's reasoning. The text is empty when the provider hides it.
type Reasoning struct {
	// Text: The readable part.
	Text string `json:"text"`
	// Opaque: Provider data that must go back unchanged, to the provider and model that made it.
	Opaque json.RawMessage `json:"opaque,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v Reasoning) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "reasoning".
func (*Reasoning) Type() string { return "reasoning" }

func (*Reasoning) isBlock() {}

// ToolCall: The model asks for a tool to be run.
type ToolCall struct {
	// ID: Unique in the session.
	ID string `json:"id"`
	// Name: The tool.
	Name string `json:"name"`
	// Input: Its arguments: an object.
	Input map[string]any `json:"input"`
	// RawInput: Set when the arguments were cut off or are not a JSON object. Such a call never runs, and `input` is
	// empty.
	RawInput string `json:"raw_input,omitempty"`
	// Opaque: Provider data that must go back unchanged, to the provider and model that made it.
	Opaque json.RawMessage `json:"opaque,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v ToolCall) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "tool_call".
func (*ToolCall) Type() string { return "tool_call" }

func (*ToolCall) isBlock() {}

// ToolResult: What a tool call gave.
type ToolResult struct {
	// CallID: The call that this answers.
	CallID string `json:"call_id"`
	// Name: The tool.
	Name string `json:"name"`
	// Content: What the model sees: text, images and documents.
	Content []Block `json:"content"`
	// IsError: Whether the call failed or was denied.
	IsError bool `json:"is_error"`
	// Value: The typed result, for programs. The model never sees it.
	Value any `json:"value,omitempty"`
	// FullOutputPath: The file that holds the whole text, when `content` was cut.
	FullOutputPath string `json:"full_output_path,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v ToolResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *ToolResult) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// Type is "tool_result".
func (*ToolResult) Type() string { return "tool_result" }

func (*ToolResult) isBlock() {}

// Image: An image.
type Image struct {
	// MediaType: `image/png`, `image/jpeg`, `image/gif` or `image/webp`.
	MediaType string `json:"media_type"`
	// Data: The bytes, in base64.
	Data string `json:"data"`
}

// MarshalJSON gives its form on the wire.
func (v Image) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "image".
func (*Image) Type() string { return "image" }

func (*Image) isBlock() {}

// Document: A PDF.
type Document struct {
	// MediaType: `application/pdf`.
	MediaType string `json:"media_type"`
	// Data: The bytes, in base64.
	Data string `json:"data"`
	// Name: Its file name.
	Name string `json:"name,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v Document) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "document".
func (*Document) Type() string { return "document" }

func (*Document) isBlock() {}

// File: In a prompt, a file for the runtime to read. It is stored as text, an image or a document.
type File struct {
	// Path: Absolute, or relative to the workspace.
	Path string `json:"path"`
}

// MarshalJSON gives its form on the wire.
func (v File) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "file".
func (*File) Type() string { return "file" }

func (*File) isBlock() {}

// Opaque: A block that only its provider understands, such as a server-side tool call.
type Opaque struct {
	// Data: The block as the provider sent it.
	Data any `json:"data"`
}

// MarshalJSON gives its form on the wire.
func (v Opaque) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "opaque".
func (*Opaque) Type() string { return "opaque" }

func (*Opaque) isBlock() {}

// Usage: Tokens and cost. The four counts never overlap.
type Usage struct {
	// InputTokens: Input tokens that were neither read from the cache nor written to it.
	InputTokens int `json:"input_tokens"`
	// OutputTokens: Output tokens, reasoning included.
	OutputTokens int `json:"output_tokens"`
	// CacheReadTokens: Input tokens read from the cache.
	CacheReadTokens int `json:"cache_read_tokens"`
	// CacheWriteTokens: Input tokens written to the cache.
	CacheWriteTokens int `json:"cache_write_tokens"`
	// CostUSD: The cost in US dollars. Absent when any of it has no known price.
	CostUSD *float64 `json:"cost_usd,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v Usage) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionUsage: What a session has used, with its subagents and summaries.
type SessionUsage struct {
	// InputTokens: Input tokens that were neither read from the cache nor written to it.
	InputTokens int `json:"input_tokens"`
	// OutputTokens: Output tokens, reasoning included.
	OutputTokens int `json:"output_tokens"`
	// CacheReadTokens: Input tokens read from the cache.
	CacheReadTokens int `json:"cache_read_tokens"`
	// CacheWriteTokens: Input tokens written to the cache.
	CacheWriteTokens int `json:"cache_write_tokens"`
	// CostUSD: The cost in US dollars. Absent when any of it has no known price.
	CostUSD *float64 `json:"cost_usd,omitempty"`
	// ByModel: The same, by `provider/id`.
	ByModel map[string]Usage `json:"by_model"`
	// ContextTokens: An estimate of the next request's input.
	ContextTokens int `json:"context_tokens"`
}

// MarshalJSON gives its form on the wire.
func (v SessionUsage) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Message: One message of a conversation. A `tool` message holds one `ToolResult`. SDKs add `text`: its text blocks, or
// its result's, joined.
type Message struct {
	// ID: Unique in the session.
	ID string `json:"id"`
	// Role: Who it is from.
	Role Role `json:"role"`
	// Content: Its blocks, in order.
	Content []Block `json:"content"`
	// Synthetic: True for a user message that the runtime or a hook wrote.
	Synthetic bool `json:"synthetic,omitempty"`
	// Provider: For a reply, the route that it came by.
	Provider string `json:"provider,omitempty"`
	// Model: For a reply, the model id that was asked for.
	Model string `json:"model,omitempty"`
	// Finish: For a reply, why it ended.
	Finish Finish `json:"finish,omitempty"`
	// Usage: For a reply, what its request used.
	Usage *Usage `json:"usage,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v Message) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *Message) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// ToolSpec: A tool as the model is told of it.
type ToolSpec struct {
	// Name: Its name.
	Name string `json:"name"`
	// Description: What it does and when to use it.
	Description string `json:"description"`
	// InputSchema: The JSON Schema of its arguments.
	InputSchema any `json:"input_schema"`
}

// MarshalJSON gives its form on the wire.
func (v ToolSpec) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Ancestor: A session above a subagent.
type Ancestor struct {
	// SessionID: That session.
	SessionID string `json:"session_id"`
	// CallID: Its `task` call that leads to the subagent.
	CallID string `json:"call_id"`
	// Agent: The name of the subagent definition that the call used.
	Agent string `json:"agent"`
}

// MarshalJSON gives its form on the wire.
func (v Ancestor) MarshalJSON() ([]byte, error) { return marshal(&v) }

// PermissionRequest: A call that is not a plain read, put to `on_permission` or parked.
type PermissionRequest struct {
	// ID: The call's id; pass it to `resolve`.
	ID string `json:"id"`
	// SessionID: The session that made the call.
	SessionID string `json:"session_id"`
	// Tool: The tool.
	Tool string `json:"tool"`
	// Input: Its arguments.
	Input map[string]any `json:"input"`
	// Tier: The tool's tier.
	Tier Tier `json:"tier"`
	// Destructive: Whether it is a command that deletes or overwrites in bulk or for good.
	Destructive bool `json:"destructive"`
	// Default: What the policy would do.
	Default PermissionDefault `json:"default"`
	// Reason: Why.
	Reason string `json:"reason"`
	// Metadata: The session's metadata.
	Metadata map[string]any `json:"metadata"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v PermissionRequest) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Allow: Run the call. Boundaries and deny rules still hold.
type Allow struct {
	// Input: Arguments to use in place of the model's. They are judged again.
	Input map[string]any `json:"input,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v Allow) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "allow".
func (Allow) Type() string { return "allow" }

func (Allow) isDecision() {}

// Deny: Do not run the call, or veto the prompt or request.
type Deny struct {
	// Reason: What the model is told.
	Reason string `json:"reason,omitempty"`
	// Interrupt: Also end the run.
	Interrupt bool `json:"interrupt,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v Deny) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "deny".
func (Deny) Type() string { return "deny" }

func (Deny) isDecision() {}

// Ask: From a hook: deny by default, and leave it to `on_permission`.
type Ask struct {
	// Reason: Shown to `on_permission`.
	Reason string `json:"reason,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v Ask) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "ask".
func (Ask) Type() string { return "ask" }

func (Ask) isDecision() {}

// Park: End the run as `parked`, until `resolve` is called from any process.
type Park struct{}

// MarshalJSON gives its form on the wire.
func (v Park) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "park".
func (Park) Type() string { return "park" }

func (Park) isDecision() {}

// Denial: A call that was not allowed to run.
type Denial struct {
	// CallID: The call.
	CallID string `json:"call_id"`
	// Tool: The tool.
	Tool string `json:"tool"`
	// Input: Its arguments.
	Input map[string]any `json:"input"`
	// Reason: Why.
	Reason string `json:"reason"`
}

// MarshalJSON gives its form on the wire.
func (v Denial) MarshalJSON() ([]byte, error) { return marshal(&v) }

// PromptHook: A prompt is about to join the conversation. `Deny` drops it, `text` replaces its text, `context` follows
// it.
type PromptHook struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Metadata: The session's metadata.
	Metadata map[string]any `json:"metadata"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// Text: Its text.
	Text string `json:"text"`
	// Content: All its blocks.
	Content []Block `json:"content"`
}

// MarshalJSON gives its form on the wire.
func (v PromptHook) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *PromptHook) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// Type is "prompt".
func (*PromptHook) Type() string { return "prompt" }

func (*PromptHook) isHookEvent() {}

// GetSessionID implements [HookEvent].
func (v *PromptHook) GetSessionID() string { return v.SessionID }

// GetMetadata implements [HookEvent].
func (v *PromptHook) GetMetadata() map[string]any { return v.Metadata }

// GetAncestry implements [HookEvent].
func (v *PromptHook) GetAncestry() []Ancestor { return v.Ancestry }

// ModelRequestHook: A request is about to be sent. `Deny` ends the run, `context` is added to the conversation, and
// `system` and `messages` replace those of this request alone.
type ModelRequestHook struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Metadata: The session's metadata.
	Metadata map[string]any `json:"metadata"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// Model: The model, as `provider/id`.
	Model string `json:"model"`
	// System: The system prompt.
	System string `json:"system"`
	// Messages: The conversation.
	Messages []Message `json:"messages"`
	// Tools: The names of the tools on offer.
	Tools []string `json:"tools"`
}

// MarshalJSON gives its form on the wire.
func (v ModelRequestHook) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *ModelRequestHook) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// Type is "model_request".
func (*ModelRequestHook) Type() string { return "model_request" }

func (*ModelRequestHook) isHookEvent() {}

// GetSessionID implements [HookEvent].
func (v *ModelRequestHook) GetSessionID() string { return v.SessionID }

// GetMetadata implements [HookEvent].
func (v *ModelRequestHook) GetMetadata() map[string]any { return v.Metadata }

// GetAncestry implements [HookEvent].
func (v *ModelRequestHook) GetAncestry() []Ancestor { return v.Ancestry }

// ToolCallHook: A call is about to be judged. Any `Decision` counts, `input` replaces its arguments, `context` follows
// the result.
type ToolCallHook struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Metadata: The session's metadata.
	Metadata map[string]any `json:"metadata"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// CallID: The call.
	CallID string `json:"call_id"`
	// Tool: The tool.
	Tool string `json:"tool"`
	// Input: Its arguments.
	Input map[string]any `json:"input"`
	// Tier: The tool's tier.
	Tier Tier `json:"tier"`
}

// MarshalJSON gives its form on the wire.
func (v ToolCallHook) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "tool_call".
func (*ToolCallHook) Type() string { return "tool_call" }

func (*ToolCallHook) isHookEvent() {}

// GetSessionID implements [HookEvent].
func (v *ToolCallHook) GetSessionID() string { return v.SessionID }

// GetMetadata implements [HookEvent].
func (v *ToolCallHook) GetMetadata() map[string]any { return v.Metadata }

// GetAncestry implements [HookEvent].
func (v *ToolCallHook) GetAncestry() []Ancestor { return v.Ancestry }

// ToolResultHook: A call has run. `Deny` withholds the result, `text` and `value` replace it, `context` follows it.
type ToolResultHook struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Metadata: The session's metadata.
	Metadata map[string]any `json:"metadata"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// CallID: The call.
	CallID string `json:"call_id"`
	// Tool: The tool.
	Tool string `json:"tool"`
	// Input: Its arguments.
	Input map[string]any `json:"input"`
	// Text: The result's text.
	Text string `json:"text"`
	// IsError: Whether it failed.
	IsError bool `json:"is_error"`
	// Value: The typed result.
	Value any `json:"value,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v ToolResultHook) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "tool_result".
func (*ToolResultHook) Type() string { return "tool_result" }

func (*ToolResultHook) isHookEvent() {}

// GetSessionID implements [HookEvent].
func (v *ToolResultHook) GetSessionID() string { return v.SessionID }

// GetMetadata implements [HookEvent].
func (v *ToolResultHook) GetMetadata() map[string]any { return v.Metadata }

// GetAncestry implements [HookEvent].
func (v *ToolResultHook) GetAncestry() []Ancestor { return v.Ancestry }

// CompactionHook: The history is about to be summarised. `Deny` vetoes it, `text` is the summary, `context` adds
// instructions.
type CompactionHook struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Metadata: The session's metadata.
	Metadata map[string]any `json:"metadata"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// Trigger: What started it.
	Trigger CompactionTrigger `json:"trigger"`
	// Messages: The messages to be summarised.
	Messages []Message `json:"messages"`
	// Instructions: The caller's instructions.
	Instructions string `json:"instructions,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v CompactionHook) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *CompactionHook) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// Type is "compaction".
func (*CompactionHook) Type() string { return "compaction" }

func (*CompactionHook) isHookEvent() {}

// GetSessionID implements [HookEvent].
func (v *CompactionHook) GetSessionID() string { return v.SessionID }

// GetMetadata implements [HookEvent].
func (v *CompactionHook) GetMetadata() map[string]any { return v.Metadata }

// GetAncestry implements [HookEvent].
func (v *CompactionHook) GetAncestry() []Ancestor { return v.Ancestry }

// StopHook: The model has finished. `text`, or `Deny` with a reason, is sent to it and keeps the run going.
type StopHook struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Metadata: The session's metadata.
	Metadata map[string]any `json:"metadata"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// Text: Its last text.
	Text string `json:"text"`
	// Continued: Whether a hook has already kept this run going.
	Continued bool `json:"continued"`
}

// MarshalJSON gives its form on the wire.
func (v StopHook) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "stop".
func (*StopHook) Type() string { return "stop" }

func (*StopHook) isHookEvent() {}

// GetSessionID implements [HookEvent].
func (v *StopHook) GetSessionID() string { return v.SessionID }

// GetMetadata implements [HookEvent].
func (v *StopHook) GetMetadata() map[string]any { return v.Metadata }

// GetAncestry implements [HookEvent].
func (v *StopHook) GetAncestry() []Ancestor { return v.Ancestry }

// HookAnswer: A hook's answer; each event says which fields count. In an SDK, a returned `Decision` is `decision` and a
// returned string is `text`.
type HookAnswer struct {
	// Decision: The verdict. Absent: no objection.
	Decision Decision `json:"decision,omitempty"`
	// Text: Replacement text.
	Text string `json:"text,omitempty"`
	// Input: Replacement arguments.
	Input map[string]any `json:"input,omitempty"`
	// Value: A replacement typed result.
	Value any `json:"value,omitempty"`
	// Context: Text for the model, added after this step.
	Context string `json:"context,omitempty"`
	// System: A replacement system prompt.
	System string `json:"system,omitempty"`
	// Messages: A replacement conversation.
	Messages []Message `json:"messages,omitempty"`
	// EndRun: End the run, as `interrupted`, after this step. A call that has not run yet does not.
	EndRun bool `json:"end_run,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v HookAnswer) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *HookAnswer) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// HostTool: A tool that runs in the client.
type HostTool struct {
	// Callback: The client's own name for the function.
	Callback string `json:"callback"`
	// Name: Its name.
	Name string `json:"name"`
	// Description: What it does and when to use it.
	Description string `json:"description"`
	// InputSchema: The JSON Schema of its arguments.
	InputSchema any `json:"input_schema"`
	// Tier: What it can do.
	Tier Tier `json:"tier"`
}

// MarshalJSON gives its form on the wire.
func (v HostTool) MarshalJSON() ([]byte, error) { return marshal(&v) }

// WireHook: A function in the client that is asked about an event.
type WireHook struct {
	// Callback: The client's own name for the function.
	Callback string `json:"callback"`
	// Event: The event.
	Event HookName `json:"event"`
}

// MarshalJSON gives its form on the wire.
func (v WireHook) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Command: A `/name` that the client expands into a prompt.
type Command struct {
	// Callback: The client's own name for the function.
	Callback string `json:"callback"`
	// Name: Its name, without the slash.
	Name string `json:"name"`
	// Description: What it does.
	Description string `json:"description,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v Command) MarshalJSON() ([]byte, error) { return marshal(&v) }

// WireExtension: An extension that the runtime starts, as a client of this protocol on its own stdio.
type WireExtension struct {
	// Path: A Python or JavaScript file that defines `register`, or any program.
	Path string `json:"path,omitempty"`
	// Args: Arguments for the program.
	Args []string `json:"args,omitempty"`
	// Config: Its own settings.
	Config any `json:"config,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v WireExtension) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Registration: What an extension adds.
type Registration struct {
	// HostTools: Its tools.
	HostTools []HostTool `json:"host_tools,omitempty"`
	// Hooks: Its hooks.
	Hooks []WireHook `json:"hooks,omitempty"`
	// Commands: Its commands.
	Commands []Command `json:"commands,omitempty"`
	// Watchers: Subscriptions that get every event.
	Watchers []int `json:"watchers,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v Registration) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SandboxOptions: What commands may reach besides the workspace.
type SandboxOptions struct {
	// Read: More paths to read.
	Read []string `json:"read,omitempty"`
	// Write: More paths to read and write.
	Write []string `json:"write,omitempty"`
	// Network: Whether they may use the network. Default: false.
	Network bool `json:"network,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SandboxOptions) MarshalJSON() ([]byte, error) { return marshal(&v) }

// MCPServer: An MCP server: a `command` to start, or a `url`.
type MCPServer struct {
	// Command: The program.
	Command string `json:"command,omitempty"`
	// Args: Its arguments.
	Args []string `json:"args,omitempty"`
	// Env: More environment variables for it.
	Env map[string]string `json:"env,omitempty" secret:"true"`
	// Cwd: Its working directory. Default: the workspace.
	Cwd string `json:"cwd,omitempty"`
	// URL: A streamable HTTP endpoint.
	URL string `json:"url,omitempty"`
	// Headers: Headers for its requests.
	Headers map[string]string `json:"headers,omitempty" secret:"true"`
	// Type: `stdio` or `http`. Default: follows from `command` or `url`.
	Type string `json:"type,omitempty"`
	// Tier: The tier of its tools. Default: `exec`.
	Tier Tier `json:"tier,omitempty"`
	// TrustReadOnlyHints: Give tier `read` to tools that the server marks read-only. Default: false.
	TrustReadOnlyHints bool `json:"trust_read_only_hints,omitempty"`
	// Timeout: How long to wait for it to start. Default: 30 s.
	Timeout time.Duration `json:"timeout,omitempty"`
	// Disabled: Keep the entry but do not connect.
	Disabled bool `json:"disabled,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v MCPServer) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *MCPServer) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// Format prints it without its secrets.
func (v MCPServer) Format(f fmt.State, verb rune) { redact(f, verb, v) }

// LogValue logs it without its secrets.
func (v MCPServer) LogValue() slog.Value { return logValue(v) }

// MCPStatus: An MCP server and its tools.
type MCPStatus struct {
	// Name: Its name in `mcp_servers`.
	Name string `json:"name"`
	// State: The connection's state.
	State MCPState `json:"state"`
	// Tools: The full names of its tools.
	Tools []string `json:"tools"`
	// Error: Why it failed.
	Error string `json:"error,omitempty"`
	// ServerName: The name that it gives itself.
	ServerName string `json:"server_name,omitempty"`
	// ServerVersion: Its version.
	ServerVersion string `json:"server_version,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v MCPStatus) MarshalJSON() ([]byte, error) { return marshal(&v) }

// AgentDefinition: A subagent that the `task` tool can start. It never has more rights than its parent.
type AgentDefinition struct {
	// Description: When to use it; shown to the parent's model.
	Description string `json:"description"`
	// Prompt: Its system prompt. Default: the parent's.
	Prompt string `json:"prompt,omitempty"`
	// Model: Its model. Default: the parent's.
	Model string `json:"model,omitempty"`
	// Tools: Which of the parent's tools it gets. Default: all.
	Tools []string `json:"tools,omitempty"`
	// Deny: More deny rules.
	Deny []string `json:"deny,omitempty"`
	// Reasoning: Its effort.
	Reasoning Effort `json:"reasoning,omitempty"`
	// MaxTurns: Its limit of model requests.
	MaxTurns int `json:"max_turns,omitempty"`
	// Background: Run it in the background unless the call says otherwise.
	Background bool `json:"background,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v AgentDefinition) MarshalJSON() ([]byte, error) { return marshal(&v) }

// CompactionOptions: When and how history is summarised.
type CompactionOptions struct {
	// Auto: Compact near the window and after an overflow error. Default: true.
	Auto *bool `json:"auto,omitempty"`
	// Threshold: The share of the window at which to compact, above 0 and up to 1. Default: 0.8.
	Threshold float64 `json:"threshold,omitempty"`
	// Window: The window in tokens. Default: the catalogue's.
	Window int `json:"window,omitempty"`
	// KeepTokens: About how much recent history to keep as it is. Default: a tenth of the window, up to 20,000.
	KeepTokens *int `json:"keep_tokens,omitempty"`
	// Model: The model that writes the summary. Default: the session's.
	Model string `json:"model,omitempty"`
	// MaxTokens: The summary's limit. Default: 8,192.
	MaxTokens int `json:"max_tokens,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v CompactionOptions) MarshalJSON() ([]byte, error) { return marshal(&v) }

// ScriptCall: A tool call in a scripted reply.
type ScriptCall struct {
	// Name: The tool.
	Name string `json:"name"`
	// Input: Its arguments. Default: none.
	Input map[string]any `json:"input,omitempty"`
	// ID: Its id. Default: a new one.
	ID string `json:"id,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v ScriptCall) MarshalJSON() ([]byte, error) { return marshal(&v) }

// ScriptExpectation: What a scripted model must have been sent. A mismatch fails the run and says what differed.
type ScriptExpectation struct {
	// Contains: Texts that the messages since the last reply must hold.
	Contains []string `json:"contains,omitempty"`
	// Excludes: Texts that the whole request must not hold.
	Excludes []string `json:"excludes,omitempty"`
	// SystemContains: Texts that the system prompt must hold.
	SystemContains []string `json:"system_contains,omitempty"`
	// Tools: The exact names of the tools on offer.
	Tools []string `json:"tools,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v ScriptExpectation) MarshalJSON() ([]byte, error) { return marshal(&v) }

// ScriptReply: One reply of the scripted model. In an SDK a plain string is `text`.
type ScriptReply struct {
	// Text: Its text.
	Text string `json:"text,omitempty"`
	// Reasoning: Its reasoning.
	Reasoning string `json:"reasoning,omitempty"`
	// ToolCalls: Its calls.
	ToolCalls []ScriptCall `json:"tool_calls,omitempty"`
	// Finish: Why it ends. Default: `tool_use` with calls, else `end_turn`.
	Finish Finish `json:"finish,omitempty"`
	// Usage: The usage to report. Default: none, at no cost.
	Usage *Usage `json:"usage,omitempty"`
	// Error: Fail in this way instead, with `text` as the message.
	Error ProviderErrorKind `json:"error,omitempty"`
	// Delay: Wait this long first.
	Delay time.Duration `json:"delay,omitempty"`
	// Expect: What the request must have held.
	Expect *ScriptExpectation `json:"expect,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v ScriptReply) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *ScriptReply) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// Route: A provider of your own.
type Route struct {
	// Wire: Its format.
	Wire Wire `json:"wire"`
	// BaseURL: Its address.
	BaseURL string `json:"base_url"`
	// APIKeyEnv: The variable that holds its key.
	APIKeyEnv string `json:"api_key_env,omitempty"`
	// APIKey: Its key.
	APIKey string `json:"api_key,omitempty" secret:"true"`
	// Headers: More request headers.
	Headers map[string]string `json:"headers,omitempty" secret:"true"`
	// Model: The model to use when none is named.
	Model string `json:"model,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v Route) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Format prints it without its secrets.
func (v Route) Format(f fmt.State, verb rune) { redact(f, verb, v) }

// LogValue logs it without its secrets.
func (v Route) LogValue() slog.Value { return logValue(v) }

// Price: US dollars per million tokens.
type Price struct {
	// Input: Uncached input.
	Input float64 `json:"input"`
	// Output: Output.
	Output float64 `json:"output"`
	// CacheRead: Cache reads. Default: as input.
	CacheRead *float64 `json:"cache_read,omitempty"`
	// CacheWrite: Cache writes. Default: as input.
	CacheWrite *float64 `json:"cache_write,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v Price) MarshalJSON() ([]byte, error) { return marshal(&v) }

// ModelInfo: A model in the catalogue. An absent field is unknown.
type ModelInfo struct {
	// ID: The id that its provider takes.
	ID string `json:"id"`
	// Provider: Its route.
	Provider string `json:"provider"`
	// ContextWindow: The most input tokens.
	ContextWindow int `json:"context_window,omitempty"`
	// MaxOutputTokens: The most output tokens.
	MaxOutputTokens int `json:"max_output_tokens,omitempty"`
	// Price: Its price.
	Price *Price `json:"price,omitempty"`
	// LongPrice: Its price when the input exceeds `long_above`.
	LongPrice *Price `json:"long_price,omitempty"`
	// LongAbove: Where `long_price` begins, in tokens.
	LongAbove int `json:"long_above,omitempty"`
	// Capabilities: What it accepts, such as `vision`, `pdf` and `reasoning`.
	Capabilities map[string]bool `json:"capabilities,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v ModelInfo) MarshalJSON() ([]byte, error) { return marshal(&v) }

// TelemetryOptions: Where spans go, as OTLP over HTTP.
type TelemetryOptions struct {
	// Endpoint: The collector's address. Default: the `OTEL_EXPORTER_OTLP_*` variables, else `http://localhost:4318`.
	Endpoint string `json:"endpoint,omitempty"`
	// Headers: Headers for its requests.
	Headers map[string]string `json:"headers,omitempty" secret:"true"`
	// ServiceName: Default: `OTEL_SERVICE_NAME`, else `snaffle`.
	ServiceName string `json:"service_name,omitempty"`
	// Content: Include prompts, replies, arguments and results. Default: false.
	Content bool `json:"content,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v TelemetryOptions) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Format prints it without its secrets.
func (v TelemetryOptions) Format(f fmt.State, verb rune) { redact(f, verb, v) }

// LogValue logs it without its secrets.
func (v TelemetryOptions) LogValue() slog.Value { return logValue(v) }

// ClusterOptions: Where the cluster's servers are.
type ClusterOptions struct {
	// Temporal: Temporal's `host:port`.
	Temporal string `json:"temporal"`
	// Postgres: PostgreSQL's URL.
	Postgres string `json:"postgres" secret:"true"`
	// Namespace: The Temporal namespace. Default: `default`.
	Namespace string `json:"namespace,omitempty"`
	// TaskQueue: The workers' task queue. Default: `snaffle`.
	TaskQueue string `json:"task_queue,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v ClusterOptions) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Format prints it without its secrets.
func (v ClusterOptions) Format(f fmt.State, verb rune) { redact(f, verb, v) }

// LogValue logs it without its secrets.
func (v ClusterOptions) LogValue() slog.Value { return logValue(v) }

// Options: The settings of an agent, a session or one call. Scope `process` is fixed when the runtime starts, `session`
// is given to the agent, and `call` can also be overridden for one run.
type Options struct {
	// Model: A model id, which finds its provider, or `provider/id`.
	Model string `json:"model,omitempty"`
	// Provider: The route. Alone, it picks that provider's recommended model; with `model`, that id is sent as written.
	Provider string `json:"provider,omitempty"`
	// FallbackModel: The model to use for the rest of a run once the first is missing, overloaded or out of retries.
	FallbackModel string `json:"fallback_model,omitempty"`
	// APIKey: The key. Default: the provider's usual variables, then the credential store. It never follows a change of
	// provider.
	APIKey string `json:"api_key,omitempty" secret:"true"`
	// BaseURL: The provider's address, as in that vendor's own SDK. It never follows a change of provider.
	BaseURL string `json:"base_url,omitempty"`
	// Headers: More headers for model requests. They never follow a change of provider.
	Headers map[string]string `json:"headers,omitempty" secret:"true"`
	// Credentials: The credential store's path.
	Credentials string `json:"credentials,omitempty"`
	// InheritCredentials: Keep using the caller's credential store when `env` changes `HOME`. Default: true.
	InheritCredentials *bool `json:"inherit_credentials,omitempty"`
	// Providers: Your own routes.
	Providers map[string]Route `json:"providers,omitempty"`
	// Models: More entries for the model catalogue.
	Models []ModelInfo `json:"models,omitempty"`
	// Cwd: The workspace. Default: the stored session's, else the current directory.
	Cwd string `json:"cwd,omitempty"`
	// AddDirs: More folders that count as the workspace.
	AddDirs []string `json:"add_dirs,omitempty"`
	// Tools: Built-in tools by name, and your own. Default: all the built-in ones.
	Tools []Tool `json:"tools,omitempty"`
	// PermissionMode: What runs without approval. Default: `auto`.
	PermissionMode PermissionMode `json:"permission_mode,omitempty"`
	// OnPermission: Asked about every call that is not a plain read and not refused outright.
	OnPermission PermissionFunc `json:"on_permission,omitempty"`
	// Allow: Rules, such as `bash(npm test *)`, for calls that may run without approval.
	Allow []string `json:"allow,omitempty"`
	// Ask: Rules for calls that always need approval.
	Ask []string `json:"ask,omitempty"`
	// Deny: Rules for calls that never run.
	Deny []string `json:"deny,omitempty"`
	// Sandbox: More paths, and the network, for commands.
	Sandbox *SandboxOptions `json:"sandbox,omitempty"`
	// FetchPrivate: Private hosts or addresses that `fetch` may reach.
	FetchPrivate []string `json:"fetch_private,omitempty"`
	// SystemPrompt: Replaces the built-in system prompt.
	SystemPrompt string `json:"system_prompt,omitempty"`
	// AppendSystemPrompt: Added to the end of the system prompt.
	AppendSystemPrompt string `json:"append_system_prompt,omitempty"`
	// Rules: Read AGENTS.md and CLAUDE.md in the workspace. Default: true.
	Rules *bool `json:"rules,omitempty"`
	// MaxTurns: The most model requests in a run. Default: 40.
	MaxTurns int `json:"max_turns,omitempty"`
	// MaxRetries: The most retries of one request. Default: 3.
	MaxRetries *int `json:"max_retries,omitempty"`
	// Timeout: The limit for one model request. Default: 600 s.
	Timeout time.Duration `json:"timeout,omitempty"`
	// IdleTimeout: How long a model's stream may be silent. Default: 300 s.
	IdleTimeout time.Duration `json:"idle_timeout,omitempty"`
	// GuardTimeout: How long a hook or `on_permission` may take before it counts as a denial. Default: 60 s.
	GuardTimeout time.Duration `json:"guard_timeout,omitempty"`
	// ToolTimeout: The limit for one call to your own or an MCP tool. Default: 600 s.
	ToolTimeout time.Duration `json:"tool_timeout,omitempty"`
	// MaxTokens: The most output tokens of one request, for subagents too. Default: the model's limit, up to 32,000.
	MaxTokens int `json:"max_tokens,omitempty"`
	// MaxBudgetUSD: The most that a run may cost, with its subagents. It is passed by at most the requests in flight.
	MaxBudgetUSD float64 `json:"max_budget_usd,omitempty"`
	// Reasoning: How hard the model should think. Default: the provider's.
	Reasoning Effort `json:"reasoning,omitempty"`
	// ReasoningBudget: Thinking tokens, for models that take a budget. Default: follows from `reasoning`.
	ReasoningBudget int `json:"reasoning_budget,omitempty"`
	// OutputSchema: A JSON Schema or a type. The run gives a checked `output`, or fails.
	OutputSchema any `json:"output_schema,omitempty"`
	// MCPServers: MCP servers by name. Their tools are `mcp__name__tool`.
	MCPServers map[string]MCPServer `json:"mcp_servers,omitempty"`
	// Skills: Skills by name or path. Default: none.
	Skills []string `json:"skills,omitempty"`
	// Agents: Subagent definitions by name.
	Agents map[string]AgentDefinition `json:"agents,omitempty"`
	// Hooks: Callbacks by event name.
	Hooks []Hook `json:"hooks,omitempty"`
	// Extensions: `register(api)` functions, or their files.
	Extensions []Extension `json:"extensions,omitempty"`
	// Compaction: When and how history is summarised.
	Compaction *CompactionOptions `json:"compaction,omitempty"`
	// Snapshots: Record what tools change, so that `rollback` can put files back. Default: true.
	Snapshots *bool `json:"snapshots,omitempty"`
	// Store: `file`, `memory` or your own store. Default: `file`.
	Store any `json:"store,omitempty"`
	// SessionDir: The file store's folder. Default: `snaffle/sessions` in the user's state directory.
	SessionDir string `json:"session_dir,omitempty"`
	// Durability: When the log is synced. Default: `checkpoints`.
	Durability Durability `json:"durability,omitempty"`
	// AllowMissing: Continue a stored session without a guard or tool that it had. Default: false.
	AllowMissing bool `json:"allow_missing,omitempty"`
	// Script: Replies to use in place of a model, for tests.
	Script []ScriptReply `json:"script,omitempty"`
	// Record: A file to which real exchanges are written, without keys.
	Record string `json:"record,omitempty"`
	// Replay: A recorded file to answer from, with no network.
	Replay string `json:"replay,omitempty"`
	// Env: Added to the session's environment, which every command sees.
	Env map[string]string `json:"env,omitempty" secret:"true"`
	// Telemetry: Send OpenTelemetry spans. Default: none are sent.
	Telemetry *TelemetryOptions `json:"telemetry,omitempty"`
	// Traceparent: The W3C trace context under which a run's spans go. Default: the variable `TRACEPARENT`.
	Traceparent string `json:"traceparent,omitempty"`
	// Metadata: Your own keys and values, stored on a new session.
	Metadata map[string]any `json:"metadata,omitempty"`
	// Config: A config file to trust, or false for no config, credentials or rules from the machine.
	Config string `json:"config,omitempty"`
	// Cluster: Run the sessions on workers, through the `snaffle-cluster` binary.
	Cluster *ClusterOptions `json:"cluster,omitempty"`
	// Executable: The binary. Default: `SNAFFLE_BIN`, the package's own copy, then `PATH`.
	Executable string `json:"executable,omitempty"`
	// NoConfig: Use no config, credentials or rules from the machine.
	NoConfig bool `json:"isolated,omitempty"`
	// Extra: Options by their names on the wire, sent as they are: those of a newer runtime, or a zero value that
	// must count as said, such as an empty "system_prompt".
	Extra map[string]any `json:"-" secret:"true"`
}

// MarshalJSON gives its form on the wire.
func (v Options) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *Options) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// Format prints it without its secrets.
func (v Options) Format(f fmt.State, verb rune) { redact(f, verb, v) }

// LogValue logs it without its secrets.
func (v Options) LogValue() slog.Value { return logValue(v) }

// PromptQueued: A prompt was stored.
type PromptQueued struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// MessageID: The id that its message will have.
	MessageID string `json:"message_id"`
}

// MarshalJSON gives its form on the wire.
func (v PromptQueued) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "prompt_queued".
func (*PromptQueued) Type() string { return "prompt_queued" }

func (*PromptQueued) isEvent() {}

// GetSessionID implements [Event].
func (v *PromptQueued) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *PromptQueued) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *PromptQueued) GetAncestry() []Ancestor { return v.Ancestry }

// RunStarted: A run began, or went on after being parked.
type RunStarted struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// RunID: The id of the prompt that began it.
	RunID string `json:"run_id"`
}

// MarshalJSON gives its form on the wire.
func (v RunStarted) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "run_started".
func (*RunStarted) Type() string { return "run_started" }

func (*RunStarted) isEvent() {}

// GetSessionID implements [Event].
func (v *RunStarted) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *RunStarted) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *RunStarted) GetAncestry() []Ancestor { return v.Ancestry }

// ReplyStarted: A model request is being sent.
type ReplyStarted struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// MessageID: The id that the reply will have.
	MessageID string `json:"message_id"`
	// Model: The model, as `provider/id`.
	Model string `json:"model"`
}

// MarshalJSON gives its form on the wire.
func (v ReplyStarted) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "reply_started".
func (*ReplyStarted) Type() string { return "reply_started" }

func (*ReplyStarted) isEvent() {}

// GetSessionID implements [Event].
func (v *ReplyStarted) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *ReplyStarted) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *ReplyStarted) GetAncestry() []Ancestor { return v.Ancestry }

// TextDelta: More text of the reply. Neighbours may be merged.
type TextDelta struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// Block: The index of its block in the reply.
	Block int `json:"block"`
	// Text: The new text.
	Text string `json:"text"`
}

// MarshalJSON gives its form on the wire.
func (v TextDelta) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "text_delta".
func (*TextDelta) Type() string { return "text_delta" }

func (*TextDelta) isEvent() {}

// GetSessionID implements [Event].
func (v *TextDelta) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *TextDelta) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *TextDelta) GetAncestry() []Ancestor { return v.Ancestry }

// ReasoningDelta: More reasoning.
type ReasoningDelta struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// Block: The index of its block in the reply.
	Block int `json:"block"`
	// Text: The new text.
	Text string `json:"text"`
}

// MarshalJSON gives its form on the wire.
func (v ReasoningDelta) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "reasoning_delta".
func (*ReasoningDelta) Type() string { return "reasoning_delta" }

func (*ReasoningDelta) isEvent() {}

// GetSessionID implements [Event].
func (v *ReasoningDelta) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *ReasoningDelta) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *ReasoningDelta) GetAncestry() []Ancestor { return v.Ancestry }

// ToolInputDelta: More of a call's arguments.
type ToolInputDelta struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// Block: The index of its block in the reply.
	Block int `json:"block"`
	// CallID: The call.
	CallID string `json:"call_id"`
	// Name: The tool.
	Name string `json:"name"`
	// Text: The next piece of JSON text.
	Text string `json:"text"`
}

// MarshalJSON gives its form on the wire.
func (v ToolInputDelta) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "tool_input_delta".
func (*ToolInputDelta) Type() string { return "tool_input_delta" }

func (*ToolInputDelta) isEvent() {}

// GetSessionID implements [Event].
func (v *ToolInputDelta) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *ToolInputDelta) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *ToolInputDelta) GetAncestry() []Ancestor { return v.Ancestry }

// Retrying: The request failed and will be sent again. Discard the deltas since `ReplyStarted`.
type Retrying struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// Attempt: Which retry this is, from 1.
	Attempt int `json:"attempt"`
	// Delay: The wait before it.
	Delay time.Duration `json:"delay"`
	// Error: What failed.
	Error ErrorInfo `json:"error"`
	// FallbackModel: The model that takes over, if one does.
	FallbackModel string `json:"fallback_model,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v Retrying) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *Retrying) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// Type is "retrying".
func (*Retrying) Type() string { return "retrying" }

func (*Retrying) isEvent() {}

// GetSessionID implements [Event].
func (v *Retrying) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *Retrying) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *Retrying) GetAncestry() []Ancestor { return v.Ancestry }

// MessageAdded: A message joined the conversation: a prompt, a whole reply or a tool result.
type MessageAdded struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// Message: The message.
	Message Message `json:"message"`
}

// MarshalJSON gives its form on the wire.
func (v MessageAdded) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *MessageAdded) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// Type is "message".
func (*MessageAdded) Type() string { return "message" }

func (*MessageAdded) isEvent() {}

// GetSessionID implements [Event].
func (v *MessageAdded) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *MessageAdded) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *MessageAdded) GetAncestry() []Ancestor { return v.Ancestry }

// ToolStarted: A call was allowed and is running.
type ToolStarted struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// CallID: The call.
	CallID string `json:"call_id"`
	// Tool: The tool.
	Tool string `json:"tool"`
	// Input: Its arguments.
	Input map[string]any `json:"input"`
	// Reason: Why it was allowed.
	Reason string `json:"reason"`
}

// MarshalJSON gives its form on the wire.
func (v ToolStarted) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "tool_started".
func (*ToolStarted) Type() string { return "tool_started" }

func (*ToolStarted) isEvent() {}

// GetSessionID implements [Event].
func (v *ToolStarted) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *ToolStarted) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *ToolStarted) GetAncestry() []Ancestor { return v.Ancestry }

// ToolOutput: Live output or progress of a running call.
type ToolOutput struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// CallID: The call.
	CallID string `json:"call_id"`
	// Text: The new text.
	Text string `json:"text"`
}

// MarshalJSON gives its form on the wire.
func (v ToolOutput) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "tool_output".
func (*ToolOutput) Type() string { return "tool_output" }

func (*ToolOutput) isEvent() {}

// GetSessionID implements [Event].
func (v *ToolOutput) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *ToolOutput) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *ToolOutput) GetAncestry() []Ancestor { return v.Ancestry }

// ToolDenied: A call was denied.
type ToolDenied struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// CallID: The call.
	CallID string `json:"call_id"`
	// Tool: The tool.
	Tool string `json:"tool"`
	// Input: Its arguments.
	Input map[string]any `json:"input"`
	// Reason: Why.
	Reason string `json:"reason"`
}

// MarshalJSON gives its form on the wire.
func (v ToolDenied) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "tool_denied".
func (*ToolDenied) Type() string { return "tool_denied" }

func (*ToolDenied) isEvent() {}

// GetSessionID implements [Event].
func (v *ToolDenied) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *ToolDenied) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *ToolDenied) GetAncestry() []Ancestor { return v.Ancestry }

// ToolParked: A call waits for `resolve`.
type ToolParked struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// Request: The call.
	Request PermissionRequest `json:"request"`
}

// MarshalJSON gives its form on the wire.
func (v ToolParked) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "tool_parked".
func (*ToolParked) Type() string { return "tool_parked" }

func (*ToolParked) isEvent() {}

// GetSessionID implements [Event].
func (v *ToolParked) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *ToolParked) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *ToolParked) GetAncestry() []Ancestor { return v.Ancestry }

// Compacted: Earlier history was replaced by a summary, in the model's input only.
type Compacted struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// Trigger: What started it.
	Trigger CompactionTrigger `json:"trigger"`
	// Summary: The summary.
	Summary string `json:"summary"`
	// TokensBefore: The input's estimated size before.
	TokensBefore int `json:"tokens_before"`
}

// MarshalJSON gives its form on the wire.
func (v Compacted) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "compacted".
func (*Compacted) Type() string { return "compacted" }

func (*Compacted) isEvent() {}

// GetSessionID implements [Event].
func (v *Compacted) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *Compacted) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *Compacted) GetAncestry() []Ancestor { return v.Ancestry }

// RolledBack: The conversation went back to an earlier point.
type RolledBack struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// MessageID: Its last message now. Absent when it is empty.
	MessageID string `json:"message_id,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v RolledBack) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "rolled_back".
func (*RolledBack) Type() string { return "rolled_back" }

func (*RolledBack) isEvent() {}

// GetSessionID implements [Event].
func (v *RolledBack) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *RolledBack) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *RolledBack) GetAncestry() []Ancestor { return v.Ancestry }

// Notice: Something that the program's author should know.
type Notice struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// Code: A stable name for its kind.
	Code string `json:"code"`
	// Message: What happened, and the fix.
	Message string `json:"message"`
}

// MarshalJSON gives its form on the wire.
func (v Notice) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "notice".
func (*Notice) Type() string { return "notice" }

func (*Notice) isEvent() {}

// GetSessionID implements [Event].
func (v *Notice) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *Notice) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *Notice) GetAncestry() []Ancestor { return v.Ancestry }

// RunEnded: A run ended. Every run has exactly one.
type RunEnded struct {
	// SessionID: The session that it happened in.
	SessionID string `json:"session_id"`
	// Seq: Its place in that session's log. Absent for events that are not stored.
	Seq int `json:"seq,omitempty"`
	// Ancestry: For a subagent, the sessions above it, root first.
	Ancestry []Ancestor `json:"ancestry,omitempty"`
	// RunID: The id of the prompt that began it.
	RunID string `json:"run_id"`
	// StopReason: Why it ended.
	StopReason StopReason `json:"stop_reason"`
	// Text: The last assistant text of the run.
	Text string `json:"text"`
	// Output: The checked structured output.
	Output json.RawMessage `json:"output,omitempty"`
	// Usage: What it used, with its subagents.
	Usage Usage `json:"usage"`
	// Error: What went wrong, for `max_turns`, `budget` and `error`.
	Error *ErrorInfo `json:"error,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v RunEnded) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "run_ended".
func (*RunEnded) Type() string { return "run_ended" }

func (*RunEnded) isEvent() {}

// GetSessionID implements [Event].
func (v *RunEnded) GetSessionID() string { return v.SessionID }

// GetSeq implements [Event].
func (v *RunEnded) GetSeq() int { return v.Seq }

// GetAncestry implements [Event].
func (v *RunEnded) GetAncestry() []Ancestor { return v.Ancestry }

// RunResult: What a run, or all the runs of a `wait`, came to. SDKs add `events`: the `notifications` of the root
// session.
type RunResult struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// StopReason: Why it ended.
	StopReason StopReason `json:"stop_reason"`
	// Text: The last assistant text of the run.
	Text string `json:"text"`
	// Output: The checked structured output.
	Output json.RawMessage `json:"output,omitempty"`
	// Usage: What it used, with its subagents.
	Usage Usage `json:"usage"`
	// Error: What went wrong, for `max_turns`, `budget` and `error`.
	Error *ErrorInfo `json:"error,omitempty"`
	// UsageByModel: The same usage, by `provider/id`.
	UsageByModel map[string]Usage `json:"usage_by_model"`
	// Denials: The calls that were denied, in subagents too.
	Denials []Denial `json:"denials"`
	// Messages: The messages that it added.
	Messages []Message `json:"messages"`
	// Notifications: Its events and its descendants', in wire order, with deltas merged and without live tool output.
	Notifications []Event `json:"notifications"`
}

// MarshalJSON gives its form on the wire.
func (v RunResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *RunResult) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// Receipt: Proof that a prompt is stored.
type Receipt struct {
	// SessionID: The session that holds it: a new one for the strategy `fork`.
	SessionID string `json:"session_id"`
	// MessageID: The id of its message.
	MessageID string `json:"message_id"`
	// Seq: Its place in the log.
	Seq int `json:"seq"`
}

// MarshalJSON gives its form on the wire.
func (v Receipt) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SettingsEntry: The options changed. Keys and callbacks are never stored.
type SettingsEntry struct {
	// Source: Where they came from.
	Source SettingsSource `json:"source"`
	// Options: For `agent`, all that are stored; for `set`, the changed ones.
	Options Options `json:"options"`
	// Requires: The guards and client tools that the session has from here on.
	Requires []string `json:"requires,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SettingsEntry) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "settings".
func (SettingsEntry) Type() string { return "settings" }

func (SettingsEntry) isEntryBody() {}

// SetupEntry: The system prompt and tools that requests carry from here on.
type SetupEntry struct {
	// System: The system prompt.
	System string `json:"system"`
	// Tools: The tools.
	Tools []ToolSpec `json:"tools"`
	// Fingerprint: A hash of the options that they came from.
	Fingerprint string `json:"fingerprint"`
}

// MarshalJSON gives its form on the wire.
func (v SetupEntry) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "setup".
func (SetupEntry) Type() string { return "setup" }

func (SetupEntry) isEntryBody() {}

// PromptEntry: A prompt in the inbox.
type PromptEntry struct {
	// MessageID: The id that its message will have.
	MessageID string `json:"message_id"`
	// Content: The prompt.
	Content []Block `json:"content"`
	// Steer: Whether it may join an active run.
	Steer bool `json:"steer,omitempty"`
	// IdempotencyKey: The caller's key.
	IdempotencyKey string `json:"idempotency_key,omitempty"`
	// Overrides: Its per-call options.
	Overrides *Options `json:"overrides,omitempty"`
	// Requires: The guards and client tools given with it.
	Requires []string `json:"requires,omitempty"`
	// Synthetic: Whether it is a background subagent's report to the run.
	Synthetic bool `json:"synthetic,omitempty"`
	// RewindTo: For the strategy `rollback`, the `seq` to go back to. Such a prompt goes first.
	RewindTo int `json:"rewind_to,omitempty"`
	// ForkedTo: The session that runs it instead, for the strategy `fork`.
	ForkedTo string `json:"forked_to,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v PromptEntry) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *PromptEntry) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// Type is "prompt".
func (PromptEntry) Type() string { return "prompt" }

func (PromptEntry) isEntryBody() {}

// RunStartedEntry: A run began.
type RunStartedEntry struct {
	// RunID: The id of its prompt.
	RunID string `json:"run_id"`
}

// MarshalJSON gives its form on the wire.
func (v RunStartedEntry) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "run_started".
func (RunStartedEntry) Type() string { return "run_started" }

func (RunStartedEntry) isEntryBody() {}

// MessageEntry: A message joined the conversation.
type MessageEntry struct {
	// Message: The message.
	Message Message `json:"message"`
}

// MarshalJSON gives its form on the wire.
func (v MessageEntry) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *MessageEntry) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// Type is "message".
func (MessageEntry) Type() string { return "message" }

func (MessageEntry) isEntryBody() {}

// DecisionEntry: A call was judged. For a write or exec call, `allowed` is synced before it runs.
type DecisionEntry struct {
	// CallID: The call.
	CallID string `json:"call_id"`
	// Tool: The tool.
	Tool string `json:"tool"`
	// Input: Its arguments.
	Input map[string]any `json:"input"`
	// Tier: The tool's tier.
	Tier Tier `json:"tier"`
	// Outcome: What was decided.
	Outcome Outcome `json:"outcome"`
	// Reason: Why.
	Reason string `json:"reason"`
	// Request: For `parked`, what is being asked.
	Request *PermissionRequest `json:"request,omitempty"`
	// SubagentSessionID: For `task`, the session that does the work.
	SubagentSessionID string `json:"subagent_session_id,omitempty"`
	// SnapshotOf: The one file that `snapshot` holds. Absent: all.
	SnapshotOf string `json:"snapshot_of,omitempty"`
	// Snapshot: For `allowed`, the workspace just before.
	Snapshot string `json:"snapshot,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v DecisionEntry) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "decision".
func (DecisionEntry) Type() string { return "decision" }

func (DecisionEntry) isEntryBody() {}

// ResolvedEntry: A parked call was answered.
type ResolvedEntry struct {
	// CallID: The call.
	CallID string `json:"call_id"`
	// Decision: The answer.
	Decision Decision `json:"decision"`
}

// MarshalJSON gives its form on the wire.
func (v ResolvedEntry) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *ResolvedEntry) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// Type is "resolved".
func (ResolvedEntry) Type() string { return "resolved" }

func (ResolvedEntry) isEntryBody() {}

// FilesEntry: A call or a rollback changed the workspace.
type FilesEntry struct {
	// Before: The snapshot before.
	Before string `json:"before,omitempty"`
	// After: The snapshot after.
	After string `json:"after,omitempty"`
	// Unrecorded: Why there are no snapshots; files cannot be put back past this point.
	Unrecorded string `json:"unrecorded,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v FilesEntry) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "files".
func (FilesEntry) Type() string { return "files" }

func (FilesEntry) isEntryBody() {}

// SpentEntry: Usage outside this conversation's replies: a subagent's, or a summary's.
type SpentEntry struct {
	// UsageByModel: By `provider/id`.
	UsageByModel map[string]Usage `json:"usage_by_model"`
	// Denials: The subagent's denials.
	Denials []Denial `json:"denials,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SpentEntry) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "spent".
func (SpentEntry) Type() string { return "spent" }

func (SpentEntry) isEntryBody() {}

// CompactionEntry: A summary stands in for the path before `keep_from`.
type CompactionEntry struct {
	// Trigger: What started it.
	Trigger CompactionTrigger `json:"trigger"`
	// Summary: The summary.
	Summary string `json:"summary"`
	// KeepFrom: The id of the first message that is kept. Absent: none is.
	KeepFrom string `json:"keep_from,omitempty"`
	// TokensBefore: The input's estimated size before.
	TokensBefore int `json:"tokens_before"`
}

// MarshalJSON gives its form on the wire.
func (v CompactionEntry) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "compaction".
func (CompactionEntry) Type() string { return "compaction" }

func (CompactionEntry) isEntryBody() {}

// RollbackEntry: The active leaf moved to this entry's parent.
type RollbackEntry struct{}

// MarshalJSON gives its form on the wire.
func (v RollbackEntry) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "rollback".
func (RollbackEntry) Type() string { return "rollback" }

func (RollbackEntry) isEntryBody() {}

// ForkedEntry: The entries before this one are copies, and their usage belongs to the original.
type ForkedEntry struct {
	// SessionID: The original.
	SessionID string `json:"session_id"`
}

// MarshalJSON gives its form on the wire.
func (v ForkedEntry) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "forked".
func (ForkedEntry) Type() string { return "forked" }

func (ForkedEntry) isEntryBody() {}

// PlanEntry: A plan was proposed, fetched or approved.
type PlanEntry struct {
	// PlanID: The plan.
	PlanID string `json:"plan_id"`
	// State: What happened.
	State PlanState `json:"state"`
	// MessageID: The reply that holds its text.
	MessageID string `json:"message_id"`
	// ExpiresAt: When it expires, in Unix milliseconds.
	ExpiresAt int64 `json:"expires_at"`
}

// MarshalJSON gives its form on the wire.
func (v PlanEntry) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "plan".
func (PlanEntry) Type() string { return "plan" }

func (PlanEntry) isEntryBody() {}

// RunEndedEntry: A run ended.
type RunEndedEntry struct {
	// RunID: The id of its prompt.
	RunID string `json:"run_id"`
	// StopReason: Why it ended.
	StopReason StopReason `json:"stop_reason"`
	// Text: The last assistant text of the run.
	Text string `json:"text"`
	// Output: The checked structured output.
	Output json.RawMessage `json:"output,omitempty"`
	// Usage: What it used, with its subagents.
	Usage Usage `json:"usage"`
	// Error: What went wrong, for `max_turns`, `budget` and `error`.
	Error *ErrorInfo `json:"error,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v RunEndedEntry) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Type is "run_ended".
func (RunEndedEntry) Type() string { return "run_ended" }

func (RunEndedEntry) isEntryBody() {}

// Entry: One record of a session's append-only log. Entries form a tree; the active path ends at the last one.
type Entry struct {
	// Seq: Its place in the log, from 1.
	Seq int `json:"seq"`
	// Parent: The `seq` of the entry that it follows, or 0.
	Parent int `json:"parent"`
	// Time: When it was made, in Unix milliseconds.
	Time int64 `json:"time"`
	// Body: What it records.
	Body EntryBody `json:"body"`
}

// MarshalJSON gives its form on the wire.
func (v Entry) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *Entry) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// SessionInfo: A session as the catalogue lists it.
type SessionInfo struct {
	// ID: Its id.
	ID string `json:"id"`
	// CreatedAt: When it was made, in Unix milliseconds.
	CreatedAt int64 `json:"created_at"`
	// UpdatedAt: When it last changed, in Unix milliseconds.
	UpdatedAt int64 `json:"updated_at"`
	// Title: The title that was set, else the start of its first prompt.
	Title string `json:"title,omitempty"`
	// Cwd: Its workspace.
	Cwd string `json:"cwd,omitempty"`
	// Metadata: The program's keys and values.
	Metadata map[string]any `json:"metadata"`
	// ParentID: For a subagent's session, the session that started it.
	ParentID string `json:"parent_id,omitempty"`
	// Path: Its log file, in the file store.
	Path string `json:"path,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionInfo) MarshalJSON() ([]byte, error) { return marshal(&v) }

// TreeNode: A message in the session's tree.
type TreeNode struct {
	// ID: The message's id.
	ID string `json:"id"`
	// ParentID: The message that it follows.
	ParentID string `json:"parent_id,omitempty"`
	// Seq: Its place in the log.
	Seq int `json:"seq"`
	// Active: Whether it is on the path that the model sees.
	Active bool `json:"active"`
	// Message: The message.
	Message Message `json:"message"`
}

// MarshalJSON gives its form on the wire.
func (v TreeNode) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *TreeNode) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// LoginProvider: A way to log in.
type LoginProvider struct {
	// ID: Its id.
	ID string `json:"id"`
	// Name: Its name, for people.
	Name string `json:"name"`
	// Provider: The route that it gives a credential for.
	Provider string `json:"provider"`
	// Status: Whether it can be used.
	Status LoginStatus `json:"status"`
	// Reason: Why not.
	Reason string `json:"reason,omitempty"`
	// LoggedIn: Whether the store holds its credential.
	LoggedIn bool `json:"logged_in"`
}

// MarshalJSON gives its form on the wire.
func (v LoginProvider) MarshalJSON() ([]byte, error) { return marshal(&v) }

// LoginChallenge: A login that waits for the user.
type LoginChallenge struct {
	// ID: Names this attempt to `complete_login`.
	ID string `json:"id"`
	// Provider: The login's id.
	Provider string `json:"provider"`
	// AuthURL: The page to open.
	AuthURL string `json:"auth_url"`
	// PromptMessage: What to ask the user for.
	PromptMessage string `json:"prompt_message"`
}

// MarshalJSON gives its form on the wire.
func (v LoginChallenge) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreCheck: One case of the store contract.
type StoreCheck struct {
	// Name: What it checks.
	Name string `json:"name"`
	// Failure: What went wrong. Absent: it passed.
	Failure string `json:"failure,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v StoreCheck) MarshalJSON() ([]byte, error) { return marshal(&v) }

// InitializeParams: Parameters of `initialize`.
type InitializeParams struct {
	// ProtocolVersion: The newest version that the client speaks.
	ProtocolVersion int `json:"protocol_version"`
	// Client: The client's name and version.
	Client string `json:"client,omitempty"`
	// Capabilities: The methods that the client answers.
	Capabilities []string `json:"capabilities,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v InitializeParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// InitializeResult: Result of `initialize`.
type InitializeResult struct {
	// ProtocolVersion: The version in use.
	ProtocolVersion int `json:"protocol_version"`
	// Version: The runtime's version.
	Version string `json:"version"`
	// PID: The runtime's process id.
	PID int `json:"pid"`
	// Capabilities: The methods that the runtime answers.
	Capabilities []string `json:"capabilities"`
}

// MarshalJSON gives its form on the wire.
func (v InitializeResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// RequestCancelParams: Parameters of `request/cancel`.
type RequestCancelParams struct {
	// ID: The request's id.
	ID int `json:"id"`
}

// MarshalJSON gives its form on the wire.
func (v RequestCancelParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionOpenParams: Parameters of `session/open`.
type SessionOpenParams struct {
	// SessionID: Its id: up to 128 letters, digits, `-`, `_` and `.`.
	SessionID string `json:"session_id,omitempty"`
	// Create: Make it if it does not exist.
	Create bool `json:"create,omitempty"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionOpenParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionRunParams: Parameters of `session/run`.
type SessionRunParams struct {
	// SessionID: The session. Default: a new one.
	SessionID string `json:"session_id,omitempty"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// Prompt: The prompt as a plain string, in which a `/command` expands.
	Prompt string `json:"prompt,omitempty"`
	// Content: The prompt as text, images and files, in place of `prompt`.
	Content []Block `json:"content,omitempty"`
	// Overrides: Options for this run alone.
	Overrides *Options `json:"overrides,omitempty"`
	// Strategy: What to do if a run is active. Default: `enqueue`.
	Strategy Strategy `json:"strategy,omitempty"`
	// IdempotencyKey: Repeating a key stores nothing and gives the first result.
	IdempotencyKey string `json:"idempotency_key,omitempty"`
	// Subscription: An id of the client's choice, under which events are delivered until the response.
	Subscription int `json:"subscription,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionRunParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *SessionRunParams) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// SessionSubmitParams: Parameters of `session/submit`.
type SessionSubmitParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// Prompt: The prompt as a plain string, in which a `/command` expands.
	Prompt string `json:"prompt,omitempty"`
	// Content: The prompt as text, images and files, in place of `prompt`.
	Content []Block `json:"content,omitempty"`
	// Overrides: Options for this run alone.
	Overrides *Options `json:"overrides,omitempty"`
	// Strategy: What to do if a run is active. Default: `enqueue`.
	Strategy Strategy `json:"strategy,omitempty"`
	// IdempotencyKey: Repeating a key stores nothing and gives the first result.
	IdempotencyKey string `json:"idempotency_key,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionSubmitParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *SessionSubmitParams) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// SessionWaitParams: Parameters of `session/wait`.
type SessionWaitParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// Subscription: An id of the client's choice, under which events are delivered until the response.
	Subscription int `json:"subscription,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionWaitParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionInterruptParams: Parameters of `session/interrupt`.
type SessionInterruptParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionInterruptParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionInterruptResult: Result of `session/interrupt`.
type SessionInterruptResult struct {
	// Interrupted: Whether a run was active.
	Interrupted bool `json:"interrupted"`
}

// MarshalJSON gives its form on the wire.
func (v SessionInterruptResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionSubscribeParams: Parameters of `session/subscribe`.
type SessionSubscribeParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// Subscription: An id of the client's choice.
	Subscription int `json:"subscription"`
	// After: Start with the stored events after this `seq`. Default: from now.
	After *int `json:"after,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionSubscribeParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionSubscribeResult: Result of `session/subscribe`.
type SessionSubscribeResult struct {
	// Seq: The last stored `seq` at that moment.
	Seq int `json:"seq"`
}

// MarshalJSON gives its form on the wire.
func (v SessionSubscribeResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionMessagesParams: Parameters of `session/messages`.
type SessionMessagesParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionMessagesParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionMessagesResult: Result of `session/messages`.
type SessionMessagesResult struct {
	// Messages: Oldest first.
	Messages []Message `json:"messages"`
}

// MarshalJSON gives its form on the wire.
func (v SessionMessagesResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *SessionMessagesResult) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// SessionTreeParams: Parameters of `session/tree`.
type SessionTreeParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionTreeParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionTreeResult: Result of `session/tree`.
type SessionTreeResult struct {
	// Nodes: Oldest first.
	Nodes []TreeNode `json:"nodes"`
}

// MarshalJSON gives its form on the wire.
func (v SessionTreeResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionForkParams: Parameters of `session/fork`.
type SessionForkParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// At: The id of the last message to copy. Default: all of the active path.
	At string `json:"at,omitempty"`
	// Before: Leave that message out.
	Before bool `json:"before,omitempty"`
	// NewID: The new session's id. Default: a new one.
	NewID string `json:"new_id,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionForkParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionRollbackParams: Parameters of `session/rollback`.
type SessionRollbackParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// To: The message's id.
	To string `json:"to"`
	// Before: Go to just before that message.
	Before bool `json:"before,omitempty"`
	// Files: Also put the workspace back as it was then.
	Files bool `json:"files,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionRollbackParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionRollbackResult: Result of `session/rollback`.
type SessionRollbackResult struct {
	// Files: The files that were changed or removed.
	Files []string `json:"files"`
}

// MarshalJSON gives its form on the wire.
func (v SessionRollbackResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionCompactParams: Parameters of `session/compact`.
type SessionCompactParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// Instructions: What the summary should keep.
	Instructions string `json:"instructions,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionCompactParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionCompactResult: Result of `session/compact`.
type SessionCompactResult struct {
	// Summary: The summary.
	Summary string `json:"summary"`
	// TokensBefore: The input's estimated size before.
	TokensBefore int `json:"tokens_before"`
	// TokensAfter: And after.
	TokensAfter int `json:"tokens_after"`
}

// MarshalJSON gives its form on the wire.
func (v SessionCompactResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionSetParams: Parameters of `session/set`.
type SessionSetParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// Model: The new model.
	Model string `json:"model,omitempty"`
	// Provider: Its route.
	Provider string `json:"provider,omitempty"`
	// PermissionMode: The new mode.
	PermissionMode PermissionMode `json:"permission_mode,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionSetParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionUpdateParams: Parameters of `session/update`.
type SessionUpdateParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// Title: Its title.
	Title string `json:"title,omitempty"`
	// Metadata: Its metadata, whole.
	Metadata map[string]any `json:"metadata,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionUpdateParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionUsageParams: Parameters of `session/usage`.
type SessionUsageParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionUsageParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionExportParams: Parameters of `session/export`.
type SessionExportParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// Format: The format.
	Format ExportFormat `json:"format"`
}

// MarshalJSON gives its form on the wire.
func (v SessionExportParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionExportResult: Result of `session/export`.
type SessionExportResult struct {
	// Text: The document.
	Text string `json:"text"`
}

// MarshalJSON gives its form on the wire.
func (v SessionExportResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionCheckoutParams: Parameters of `session/checkout`.
type SessionCheckoutParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// Folder: Where to write. It must be empty or absent.
	Folder string `json:"folder"`
}

// MarshalJSON gives its form on the wire.
func (v SessionCheckoutParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionCheckoutResult: Result of `session/checkout`.
type SessionCheckoutResult struct {
	// TooLarge: The files that were too large to be kept, and so are missing.
	TooLarge []string `json:"too_large"`
}

// MarshalJSON gives its form on the wire.
func (v SessionCheckoutResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionPendingParams: Parameters of `session/pending`.
type SessionPendingParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionPendingParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionPendingResult: Result of `session/pending`.
type SessionPendingResult struct {
	// Requests: Those that wait for `resolve`.
	Requests []PermissionRequest `json:"requests"`
}

// MarshalJSON gives its form on the wire.
func (v SessionPendingResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionResolveParams: Parameters of `session/resolve`.
type SessionResolveParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// ID: The request's id.
	ID string `json:"id"`
	// Decision: `Allow` or `Deny`.
	Decision Decision `json:"decision"`
	// Subscription: An id of the client's choice, under which events are delivered until the response.
	Subscription int `json:"subscription,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionResolveParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *SessionResolveParams) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// SessionPage: A page of sessions.
type SessionPage struct {
	// Sessions: The sessions.
	Sessions []SessionInfo `json:"sessions"`
	// NextCursor: Where the next page begins. Absent on the last.
	NextCursor string `json:"next_cursor,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionPage) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionListParams: Parameters of `session/list`.
type SessionListParams struct {
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// Cwd: Only those of this workspace.
	Cwd string `json:"cwd,omitempty"`
	// Metadata: Only those with these values.
	Metadata map[string]any `json:"metadata,omitempty"`
	// Limit: The page's size, up to 1,000. Default: 100.
	Limit int `json:"limit,omitempty"`
	// Cursor: The `next_cursor` of the page before.
	Cursor string `json:"cursor,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionListParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionCloseParams: Parameters of `session/close`.
type SessionCloseParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionCloseParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// SessionDeleteParams: Parameters of `session/delete`.
type SessionDeleteParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v SessionDeleteParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// PlanProposeParams: Parameters of `plan/propose`.
type PlanProposeParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// Prompt: Run this prompt first.
	Prompt string `json:"prompt,omitempty"`
	// ExpiresIn: How long the plan can be approved. Default: 24 hours.
	ExpiresIn time.Duration `json:"expires_in,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v PlanProposeParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *PlanProposeParams) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// PlanProposeResult: Result of `plan/propose`.
type PlanProposeResult struct {
	// PlanID: The plan's id.
	PlanID string `json:"plan_id"`
}

// MarshalJSON gives its form on the wire.
func (v PlanProposeResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// PlanGetParams: Parameters of `plan/get`.
type PlanGetParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// PlanID: The plan.
	PlanID string `json:"plan_id"`
}

// MarshalJSON gives its form on the wire.
func (v PlanGetParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// PlanGetResult: Result of `plan/get`.
type PlanGetResult struct {
	// Text: Its text.
	Text string `json:"text"`
}

// MarshalJSON gives its form on the wire.
func (v PlanGetResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// PlanApproveParams: Parameters of `plan/approve`.
type PlanApproveParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// PlanID: The plan.
	PlanID string `json:"plan_id"`
	// PermissionMode: The mode to go on in. Default: `auto`.
	PermissionMode PermissionMode `json:"permission_mode,omitempty"`
	// Subscription: An id of the client's choice, under which events are delivered until the response.
	Subscription int `json:"subscription,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v PlanApproveParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// ModelListParams: Parameters of `model/list`.
type ModelListParams struct {
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v ModelListParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// ModelListResult: Result of `model/list`.
type ModelListResult struct {
	// Models: Every known model.
	Models []ModelInfo `json:"models"`
}

// MarshalJSON gives its form on the wire.
func (v ModelListResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// LoginProvidersParams: Parameters of `login/providers`.
type LoginProvidersParams struct {
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v LoginProvidersParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// LoginProvidersResult: Result of `login/providers`.
type LoginProvidersResult struct {
	// Providers: All of them, usable or not.
	Providers []LoginProvider `json:"providers"`
}

// MarshalJSON gives its form on the wire.
func (v LoginProvidersResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// LoginChallengeParams: Parameters of `login/challenge`.
type LoginChallengeParams struct {
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// Provider: The login's id.
	Provider string `json:"provider"`
}

// MarshalJSON gives its form on the wire.
func (v LoginChallengeParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// LoginResult: Where a credential is kept.
type LoginResult struct {
	// Provider: The route that it is for.
	Provider string `json:"provider"`
	// Path: The credential store.
	Path string `json:"path"`
}

// MarshalJSON gives its form on the wire.
func (v LoginResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// LoginCompleteParams: Parameters of `login/complete`.
type LoginCompleteParams struct {
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// ChallengeID: The challenge's `id`.
	ChallengeID string `json:"challenge_id"`
	// Value: The key, the code or the address that the browser ended on; empty to wait for the browser.
	Value string `json:"value" secret:"true"`
}

// MarshalJSON gives its form on the wire.
func (v LoginCompleteParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// Format prints it without its secrets.
func (v LoginCompleteParams) Format(f fmt.State, verb rune) { redact(f, verb, v) }

// LogValue logs it without its secrets.
func (v LoginCompleteParams) LogValue() slog.Value { return logValue(v) }

// LoginLogoutParams: Parameters of `login/logout`.
type LoginLogoutParams struct {
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// Provider: The login's id.
	Provider string `json:"provider"`
}

// MarshalJSON gives its form on the wire.
func (v LoginLogoutParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// MCPAddParams: Parameters of `mcp/add`.
type MCPAddParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// Name: The server's name.
	Name string `json:"name"`
	// Server: How to reach it.
	Server MCPServer `json:"server"`
	// Persist: Whether to save it. Default: true.
	Persist *bool `json:"persist,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v MCPAddParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// MCPPersistParams: Parameters of `mcp/persist`.
type MCPPersistParams struct {
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
	// Name: The server's name.
	Name string `json:"name"`
	// Server: How to reach it.
	Server MCPServer `json:"server"`
}

// MarshalJSON gives its form on the wire.
func (v MCPPersistParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// MCPPersistResult: Result of `mcp/persist`.
type MCPPersistResult struct {
	// Path: The file.
	Path string `json:"path"`
}

// MarshalJSON gives its form on the wire.
func (v MCPPersistResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// MCPStatusParams: Parameters of `mcp/status`.
type MCPStatusParams struct {
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v MCPStatusParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// MCPStatusResult: Result of `mcp/status`.
type MCPStatusResult struct {
	// Servers: One for each server.
	Servers []MCPStatus `json:"servers"`
}

// MarshalJSON gives its form on the wire.
func (v MCPStatusResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreCheckParams: Parameters of `store/check`.
type StoreCheckParams struct {
	// Options: The agent's options.
	Options *Options `json:"options,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v StoreCheckParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreCheckResult: Result of `store/check`.
type StoreCheckResult struct {
	// Checks: One for each case.
	Checks []StoreCheck `json:"checks"`
}

// MarshalJSON gives its form on the wire.
func (v StoreCheckResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// EventDeliverParams: Parameters of `event/deliver`.
type EventDeliverParams struct {
	// Subscription: The subscription.
	Subscription int `json:"subscription"`
	// Events: In order.
	Events []Event `json:"events"`
	// Ack: Send `event/ack` once user code has taken these. The runtime pauses while two such batches are unacknowledged.
	Ack bool `json:"ack,omitempty"`
	// Done: For `session/subscribe`: no more will come, because the session was closed or `error` happened.
	Done bool `json:"done,omitempty"`
	// Error: Why it ended.
	Error *ErrorInfo `json:"error,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v EventDeliverParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *EventDeliverParams) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// EventAckParams: Parameters of `event/ack`.
type EventAckParams struct {
	// Subscription: The subscription.
	Subscription int `json:"subscription"`
}

// MarshalJSON gives its form on the wire.
func (v EventAckParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// EventUnsubscribeParams: Parameters of `event/unsubscribe`.
type EventUnsubscribeParams struct {
	// Subscription: The subscription.
	Subscription int `json:"subscription"`
}

// MarshalJSON gives its form on the wire.
func (v EventUnsubscribeParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// ToolCallParams: Parameters of `tool/call`.
type ToolCallParams struct {
	// Callback: The client's own name for the function.
	Callback string `json:"callback"`
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// CallID: The call.
	CallID string `json:"call_id"`
	// Name: The tool.
	Name string `json:"name"`
	// Input: Its arguments, checked against its schema.
	Input map[string]any `json:"input"`
	// Metadata: The session's metadata.
	Metadata map[string]any `json:"metadata"`
}

// MarshalJSON gives its form on the wire.
func (v ToolCallParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// ToolCallResult: Result of `tool/call`.
type ToolCallResult struct {
	// Content: What the model sees. Default: `value` as JSON text.
	Content []Block `json:"content,omitempty"`
	// Value: The typed result.
	Value any `json:"value,omitempty"`
	// IsError: Whether it failed.
	IsError bool `json:"is_error,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v ToolCallResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *ToolCallResult) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// PermissionRequestParams: Parameters of `permission/request`.
type PermissionRequestParams struct {
	// Callback: The client's own name for the function.
	Callback string `json:"callback"`
	// Request: The call.
	Request PermissionRequest `json:"request"`
}

// MarshalJSON gives its form on the wire.
func (v PermissionRequestParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// PermissionRequestResult: Result of `permission/request`.
type PermissionRequestResult struct {
	// Decision: Absent keeps the default.
	Decision Decision `json:"decision,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v PermissionRequestResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *PermissionRequestResult) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// HookCallParams: Parameters of `hook/call`.
type HookCallParams struct {
	// Callback: The client's own name for the function.
	Callback string `json:"callback"`
	// Event: What it is asked about.
	Event HookEvent `json:"event"`
}

// MarshalJSON gives its form on the wire.
func (v HookCallParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *HookCallParams) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// CommandExpandParams: Parameters of `command/expand`.
type CommandExpandParams struct {
	// Callback: The client's own name for the function.
	Callback string `json:"callback"`
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Args: The text after its name.
	Args string `json:"args"`
}

// MarshalJSON gives its form on the wire.
func (v CommandExpandParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// CommandExpandResult: Result of `command/expand`.
type CommandExpandResult struct {
	// Prompt: The prompt.
	Prompt string `json:"prompt"`
}

// MarshalJSON gives its form on the wire.
func (v CommandExpandResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// ExtensionLoadParams: Parameters of `extension/load`.
type ExtensionLoadParams struct {
	// Path: The extension's file.
	Path string `json:"path"`
	// Config: Its own settings.
	Config any `json:"config,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v ExtensionLoadParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreCreateParams: Parameters of `store/create`.
type StoreCreateParams struct {
	// Callback: The client's own name for the function.
	Callback string `json:"callback"`
	// Info: Its catalogue row.
	Info SessionInfo `json:"info"`
}

// MarshalJSON gives its form on the wire.
func (v StoreCreateParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreCreateResult: Result of `store/create`.
type StoreCreateResult struct {
	// Created: False if the id is taken.
	Created bool `json:"created"`
}

// MarshalJSON gives its form on the wire.
func (v StoreCreateResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreGetParams: Parameters of `store/get`.
type StoreGetParams struct {
	// Callback: The client's own name for the function.
	Callback string `json:"callback"`
	// SessionID: The session.
	SessionID string `json:"session_id"`
}

// MarshalJSON gives its form on the wire.
func (v StoreGetParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreGetResult: Result of `store/get`.
type StoreGetResult struct {
	// Info: Absent if there is no such session.
	Info *SessionInfo `json:"info,omitempty"`
}

// MarshalJSON gives its form on the wire.
func (v StoreGetResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreUpdateParams: Parameters of `store/update`.
type StoreUpdateParams struct {
	// Callback: The client's own name for the function.
	Callback string `json:"callback"`
	// Info: The new row.
	Info SessionInfo `json:"info"`
}

// MarshalJSON gives its form on the wire.
func (v StoreUpdateParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreListParams: Parameters of `store/list`.
type StoreListParams struct {
	// Callback: The client's own name for the function.
	Callback string `json:"callback"`
	// Offset: How many to skip.
	Offset int `json:"offset"`
	// Limit: The most to give.
	Limit int `json:"limit"`
}

// MarshalJSON gives its form on the wire.
func (v StoreListParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreListResult: Result of `store/list`.
type StoreListResult struct {
	// Sessions: The rows.
	Sessions []SessionInfo `json:"sessions"`
}

// MarshalJSON gives its form on the wire.
func (v StoreListResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreDeleteParams: Parameters of `store/delete`.
type StoreDeleteParams struct {
	// Callback: The client's own name for the function.
	Callback string `json:"callback"`
	// SessionID: The session.
	SessionID string `json:"session_id"`
}

// MarshalJSON gives its form on the wire.
func (v StoreDeleteParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreAppendParams: Parameters of `store/append`.
type StoreAppendParams struct {
	// Callback: The client's own name for the function.
	Callback string `json:"callback"`
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// After: How many entries the session must hold.
	After int `json:"after"`
	// Entries: The entries, each as JSON text to be kept as it is.
	Entries []string `json:"entries"`
}

// MarshalJSON gives its form on the wire.
func (v StoreAppendParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreAppendResult: Result of `store/append`.
type StoreAppendResult struct {
	// Appended: False if it holds another number.
	Appended bool `json:"appended"`
}

// MarshalJSON gives its form on the wire.
func (v StoreAppendResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreReadParams: Parameters of `store/read`.
type StoreReadParams struct {
	// Callback: The client's own name for the function.
	Callback string `json:"callback"`
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// After: How many to skip.
	After int `json:"after"`
}

// MarshalJSON gives its form on the wire.
func (v StoreReadParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreReadResult: Result of `store/read`.
type StoreReadResult struct {
	// Entries: The rest, in order.
	Entries []string `json:"entries"`
}

// MarshalJSON gives its form on the wire.
func (v StoreReadResult) MarshalJSON() ([]byte, error) { return marshal(&v) }

// StoreLeaseParams: Parameters of `store/lease`.
type StoreLeaseParams struct {
	// Callback: The client's own name for the function.
	Callback string `json:"callback"`
	// SessionID: The session.
	SessionID string `json:"session_id"`
	// Owner: Who asks.
	Owner string `json:"owner"`
	// TTL: How long it lasts.
	TTL time.Duration `json:"ttl"`
}

// MarshalJSON gives its form on the wire.
func (v StoreLeaseParams) MarshalJSON() ([]byte, error) { return marshal(&v) }

// UnmarshalJSON reads its form on the wire.
func (v *StoreLeaseParams) UnmarshalJSON(data []byte) error {
	return unmarshal(data, v)
}

// StoreLeaseResult: Result of `store/lease`.
type StoreLeaseResult struct {
	// Held: Whether `owner` got it.
	Held bool `json:"held"`
}

// MarshalJSON gives its form on the wire.
func (v StoreLeaseResult) MarshalJSON() ([]byte, error) { return marshal(&v) }
