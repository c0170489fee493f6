- name: a prompt gets init, a reply and a result
  sdks: [python, pinned, typescript]
  options: {system_prompt: ZZsystem}
  replies: [{thinking: hmm, text: ZZhello}]

- name: each form of system prompt reaches the model
  replies: [ZZa, ZZb]
  steps:
    - {query: ZZgo, options: {system_prompt: {type: preset, preset: claude_code, append: ZZappended}}}
    - {query: ZZgo, options: {system_prompt: {type: custom, prompt: ZZcustom}}}

- name: a system prompt comes from a file, and MCP servers too
  sdks: [python]
  files: {p.md: ZZfile, m.json: {mcpServers: {ext: {command: <python>, args: [<here>/stdio_server.py]}}}}
  options: {system_prompt: {type: file, path: p.md}, mcp_servers: m.json}
  replies: [ZZa]

- name: partial messages surround the whole ones
  sdks: [python, pinned, typescript]
  options: {include_partial_messages: true}
  files: {a.txt: ZZa}
  replies: [{thinking: hmm, text: ZZlook, Read: {file_path: <cwd>/a.txt}}, ZZdone]

- name: a streamed prompt may hold an image
  replies: [ZZseen]
  steps:
    - query:
        - - {type: text, text: ZZwhat}
          - {type: image, source: {type: base64, media_type: image/png, data: iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==}}

- name: a conversation remembers, and changes model and mode
  sdks: [python, pinned, typescript]
  options: {extra_args: {replay-user-messages: null}}
  replies: [ZZone, {Write: {file_path: <cwd>/a, content: x}}, ZZtwo]
  steps:
    - session:
        - ask: ZZfirst
        - call: [set_model, claude-haiku-4-5]
        - call: [set_permission_mode, acceptEdits]
        - ask: ZZsecond
        - call: [set_permission_mode, bypassPermissions]

- name: the session describes itself
  files: {.claude/commands/ZZcommand.md: Hi}
  options: {agents: {ZZhelper: {description: Helps., prompt: Help.}}}
  steps: [{session: [{call: [get_server_info]}, {call: [get_context_usage]}, {call: [stop_task, unknown]}, {call: [interrupt]}]}]

- name: an interrupt ends a request, and the next turn is clean
  sdks: [python, pinned, typescript]
  replies: [{text: ZZnever, hold: true}, ZZagain]
  steps: [{session: [{send: ZZfirst}, {model: /seen/1}, {call: [interrupt]}, {receive: }, {ask: ZZsecond}]}]

- name: an abort throws AbortError
  sdks: [typescript]
  replies: [ZZone, {text: ZZnever, hold: true}]
  steps: [{session: [{ask: ZZa}, {send: ZZb}, {model: /seen/2}, {abort: }, {call: [get_mcp_status]}], warm: true}]

- name: a prompt sent in mid-turn joins the turn
  files: {a.txt: ZZa}
  replies: [{Read: {file_path: <cwd>/a.txt}, hold: true}, ZZboth]
  steps: [{session: [{send: ZZfirst}, {model: /seen/1}, {send: ZZsecond}, {call: [get_mcp_status]}, {model: /release}, {receive: }]}]

- name: max_turns ends with an error result, which is then raised
  sdks: [python, pinned, typescript]
  options: {max_turns: 1}
  replies: [{Bash: {command: echo ZZran}}]

- name: a spent budget stops the reply's tools
  options: {max_budget_usd: 0.0001, allowed_tools: [Write]}
  replies: [{Write: {file_path: <cwd>/a, content: x}}]

- name: a refused key is an error result
  options: {hooks: {StopFailure: [{}]}}
  replies: [{status: 401}]

- name: an overloaded model is tried again
  options: {env: {CLAUDE_CODE_MAX_RETRIES: "1"}}
  replies: [{status: 529}, ZZok]

- name: a missing model gives way to fallback_model
  options: {fallback_model: claude-haiku-4-5}
  replies: [{status: 404}, ZZok]

- name: thinking, effort, betas and headers reach the request
  request_fields: [thinking, output_config]
  options: {betas: [context-1m-2025-08-07], env: {ANTHROPIC_CUSTOM_HEADERS: "X-Team: ZZteam"}}
  replies: [ZZa, ZZb, ZZc]
  steps:
    - {query: ZZgo, options: {thinking: {type: enabled, budget_tokens: 2048}}}
    - {query: ZZgo, options: {max_thinking_tokens: 4096}}
    - {query: ZZgo, options: {model: opus, thinking: {type: adaptive, display: summarized}, effort: low}}

- name: thinking and settings change in mid-session
  sdks: [typescript]
  request_fields: [thinking]
  options: {thinking: {type: disabled}}
  replies: [ZZa, {Write: {file_path: <cwd>/a, content: x}}, ZZb]
  steps:
    - session:
        - ask: ZZa
        - call: [set_max_thinking_tokens, 2048]
        - call: [apply_flag_settings, {permissions: {allow: [Write]}}]
        - ask: ZZb

- name: structured output is checked, and asked for again
  sdks: [python, pinned, typescript]
  options: &schema
    output_format: {type: json_schema, schema: {type: object, properties: {count: {type: integer}}, required: [count]}}
  replies: [{StructuredOutput: {count: many}}, {StructuredOutput: {count: 3}}]

- name: structured output that never comes
  options: *schema
  replies: [ZZprose, ZZprose]
  then: {text: ZZprose}

- name: an unknown flag stops the start
  options: {extra_args: {no-such-flag: null}}

- name: options that change nothing here are accepted
  sdks: [python]
  options: {client_app: demo/1.0, ask_when_auto_mode_cannot_check: true, max_buffer_size: 2000000, load_timeout_ms: 1000}
  replies: [ZZok]
