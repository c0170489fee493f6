# For each wire, a body that is accepted, and changes that are refused: [place, value, part of the reason].
# In a list the value is inserted, and null removes.
- path: /v1/messages
  body:
    model: claude-opus-5-5
    max_tokens: 100
    cache_control: {type: ephemeral, ttl: 1h}
    tools: [{name: add, input_schema: {type: object}}]
    messages:
      - {role: user, content: [{type: text, text: Go.}]}
      - {role: assistant, content: [{type: tool_use, id: a, name: add, input: {}}]}
      - {role: user, content: [{type: tool_result, tool_use_id: a, content: "1", is_error: true}]}
  refused:
    - [/messages/2, null, ids were found without]
    - [/messages/2/content/0/tool_use_id, b, has no call]
    - [/messages/1/content/1, {type: tool_use, id: a, name: add, input: {}}, must be unique]
    - [/messages/1/content/0/id, "a|b", must match]
    - [/tools/1, {name: add, input_schema: {type: object}}, must be unique]
    - [/messages/2/content/0, {type: text, text: First.}, must come first]
    - [/messages, [], at least one]
    - [/messages/0/content, [], non-empty]
    - [/messages/0/content/0/text, "", non-empty]
    - [/messages/2/content/0/content, "", is_error]
    - [/messages/1/content/1, {type: thinking, thinking: hm, signature: s}, final block]
    - [/messages/1/content/0, {type: thinking, thinking: hm, signature: mockgemi0000}, Invalid `signature`]
    - [/messages/0/content/0/cache_control, {type: ephemeral}, must not come after]
    - [/system, [&mark {type: text, text: a, cache_control: {type: ephemeral}}, *mark, *mark, *mark], maximum of 4]
    - [/messages/0/content/0/extra, 1, Extra inputs]
    - [/tools/0/input_schema/type, string, should be 'object']
    - [/tools/0/input_schema/anyOf, [], top level]
    - [/tools/1, {name: b, strict: true, input_schema: {type: object, properties: {c: {$ref: "#"}}}}, recursive]
    - [/messages/0/content/0, {type: image, source: {type: base64, media_type: image/jpeg, data: iVBORw==}}, does not match]
    - [/messages/3, {role: assistant, content: So}, prefill]
    - [/temperature, 0, sampling]
    - [/thinking, {type: disabled}, cannot be disabled]
    - [/thinking, {type: enabled, budget_tokens: 1024}, not supported]
    - [/tool_choice, {type: any}, forced]
    - [/output_config, {effort: minimal}, effort]
- path: /deepseek/chat/completions
  body:
    model: deepseek-v4-flash
    tools: [{type: function, function: {name: add, parameters: {type: object}}}]
    tool_choice: auto
    messages:
      - {role: user, content: Go.}
      - {role: assistant, reasoning_content: "", tool_calls: [{id: a, function: {name: add, arguments: "{}"}}]}
      - {role: tool, tool_call_id: a, content: "1"}
  refused:
    - [/messages/2, null, did not have response]
    - [/messages/2, {role: user, content: Wait.}, did not have response]
    - [/messages/1, null, must follow]
    - [/tools, [], must not be empty]
    - [/tools, null, only allowed with]
    - [/messages/1/tool_calls, [], must not be empty]
    - [/messages/1, {role: assistant}, must be set]
    - [/messages/1/reasoning_content, null, must be passed back]
    - [/tool_choice, required, tool_choice]
- path: /v1/responses
  body:
    model: gpt-5.6
    store: false
    reasoning: {effort: low}
    tools: [{type: function, name: add, strict: false, parameters: {type: object, properties: {a: {type: number}}}}]
    input:
      - {role: user, content: Go.}
      - {type: reasoning, id: rs_1, summary: [], encrypted_content: x}
      - {type: function_call, id: fc_1, call_id: a, name: add, arguments: "{}"}
      - {type: function_call_output, call_id: a, output: "1"}
  refused:
    - [/input/3, null, No tool output found]
    - [/input/3/call_id, b, No tool call found]
    - [/input/2/call_id, "", 1 to 64]
    - [/input/2/id, null, without its required following item]
    - [/input/1/encrypted_content, null, not persisted]
    - [/tools/0/strict, true, must be closed]
    - [/tools/0/parameters/properties/a/type, array, missing items]
    - [/temperature, 0, Unsupported parameter]
    - [/max_output_tokens, 15, at least 16]
- path: /v1beta/models/gemini-3-pro:streamGenerateContent
  body:
    tools: [{functionDeclarations: [{name: add}]}]
    contents:
      - {role: user, parts: [{text: Go.}]}
      - {role: model, parts: [{functionCall: {name: add, args: {}}, thoughtSignature: skip_thought_signature_validator}]}
      - {role: user, parts: [{functionResponse: {name: add, response: {output: "1"}}}]}
  refused:
    - [/contents/1/parts/0/thoughtSignature, null, missing a thought_signature]
    - [/contents/1/parts/0/thoughtSignature, mockanth0000, Corrupted]
    - [/contents/1/parts/1, {functionCall: {name: add}}, number of function response parts]
    - [/tools/0/functionDeclarations/0/name, 1add, must start with]
    - [/tools/0/functionDeclarations/0/parameters, {type: [string, "null"]}, OpenAPI]
    - [/contents/0/parts, [], must not be empty]
    - [/contents/0/parts/0/extra, 1, Extra inputs]
    - [/contents/0, null, must follow]
- path: /model/us.anthropic.claude-opus-5/converse-stream
  body:
    toolConfig: {tools: [{toolSpec: {name: add, description: Adds., inputSchema: {json: {type: object}}}}]}
    messages:
      - {role: user, content: [{text: Go.}, {document: {format: pdf, name: a b, source: {bytes: JVBERg==}}}]}
      - {role: assistant, content: [{toolUse: {toolUseId: a, name: add, input: {}}}]}
      - {role: user, content: [{toolResult: {toolUseId: a, content: [{text: "1"}]}}]}
  refused:
    - [/toolConfig, null, toolConfig field must be defined]
    - [/toolConfig/tools, [], must not be empty]
    - [/messages/2, null, ids were found without]
    - [/toolConfig/tools/0/toolSpec/name, a.b, must match]
    - [/toolConfig/tools/0/toolSpec/description, "", must not be empty]
    - [/messages/0/content/0/text, "", blank]
    - [/messages/0/content/0, null, text block must be included]
    - [/messages/0/content/1/document/name, a.pdf, must match]
    - [/messages/1/content/0, {image: {format: png, source: {bytes: iVBORw==}}}, only user messages]
    - [/inferenceConfig, {temperature: 0}, sampling]
