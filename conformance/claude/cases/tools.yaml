- name: the file tools give typed results
  sdks: [python, pinned, typescript]
  options: {tools: [Read, Write, Edit, Glob, Grep], permission_mode: acceptEdits}
  files: {a.txt: "ZZone\nZZtwo\nZZthree\n"}
  replies:
    - Read: {file_path: <cwd>/a.txt}
    - Edit: {file_path: <cwd>/a.txt, old_string: ZZtwo, new_string: ZZdeux}
    - Write: {file_path: <cwd>/sub/b.md, content: "ZZnew\n"}
    - Read: {file_path: <cwd>/a.txt, offset: 2, limit: 1}
    - Glob: {pattern: "**/*.md"}
    - Grep: {pattern: ZZdeux}
    - Grep: {pattern: ZZdeux, output_mode: content}
    - ZZdone

- name: a failed or unknown call is an error result, and the turn goes on
  options: {tools: [Read, Bash], allowed_tools: [Bash]}
  replies: [{Read: {file_path: <cwd>/none}}, {Read: {}}, {Unknown: {}}, {Bash: {command: "echo ZZout; exit 3"}}, ZZdone]

- name: the shell keeps its directory and sees env
  options: {allowed_tools: [Bash], cwd: <cwd>/in, env: {GIVEN: ZZgiven}}
  files: {in/ZZsub/a: x}
  replies: [{Bash: {command: "cd ZZsub; echo $GIVEN >&2"}}, {Bash: {command: pwd}}, ZZdone]

- name: the shell and the provider's key
  sdks: [python]
  options: {allowed_tools: [Bash]}
  replies: [{Bash: {command: "echo key $ANTHROPIC_API_KEY"}}, ZZdone]

- name: todos are kept
  options: {tools: [TodoWrite], env: {CLAUDE_CODE_ENABLE_TASKS: "0"}}
  replies: [{TodoWrite: {todos: [{content: ZZtodo, status: pending, activeForm: Doing}]}}, ZZdone]

- name: an empty list offers no tools
  options: {tools: []}
  replies: [ZZdone]

- name: the program's own tools answer, fail and raise
  sdks: [python, pinned, typescript]
  options: {mcp_servers: {calc: own}, allowed_tools: [mcp__calc]}
  replies:
    - mcp__calc__add: {a: 1, b: 2}
    - mcp__calc__add: {a: one, b: 2}
    - mcp__calc__echo: {answer: '{"content": [{"type": "text", "text": "ZZbad"}], "isError": true}'}
    - mcp__calc__echo: {answer: '"raise"'}
    - ZZdone
  steps: [{session: [{ask: ZZgo}]}]

- name: a server made with the MCP library runs in the program
  options: {mcp_servers: {lib: library}, allowed_tools: [mcp__lib__greet]}
  replies: [{mcp__lib__greet: {who: You}}, ZZdone]

- name: external servers are listed, switched and reconnected
  options:
    allowed_tools: [mcp__ext__greet]
    strict_mcp_config: true
    mcp_servers:
      broken: {command: <root>/none}
      calc: own
      ext: &external {command: <python>, args: [<here>/stdio_server.py], env: {GREETING: ZZhi}}
  files: {.mcp.json: {mcpServers: {ignored: *external}}}
  replies: [{mcp__ext__greet: {}}, ZZone, ZZtwo, {mcp__ext__greet: {}}, ZZthree]
  steps:
    - session:
        - ask: ZZa
        - call: [get_mcp_status]
        - call: [toggle_mcp_server, ext, false]
        - ask: ZZb
        - call: [toggle_mcp_server, ext, true]
        - call: [reconnect_mcp_server, ext]
        - call: [reconnect_mcp_server, unknown]
        - ask: ZZc

- name: servers are replaced in mid-session
  sdks: [typescript]
  options: {allowed_tools: [mcp__calc, mcp__ext], mcp_servers_delivery: argv, mcp_servers: {old: *external}}
  replies: [ZZone, {mcp__calc__add: {a: 1}}, ZZtwo]
  steps: [{session: [{ask: ZZa}, {call: [set_mcp_servers, {calc: own, ext: *external}]}, {ask: ZZb}]}]

- name: a subagent has its own prompt, tools and model
  sdks: [python, pinned, typescript]
  options: &helper
    agents: {ZZhelper: {description: Helps., prompt: ZZchild, tools: [Read], model: claude-haiku-4-5}}
  files: {a.txt: ZZa}
  replies: &delegation
    - Agent: {description: ZZjob, prompt: ZZtask, subagent_type: ZZhelper, run_in_background: false}
    - {text: ZZlooking, Read: {file_path: <cwd>/a.txt}}
    - ZZfound
    - ZZdone

- name: a subagent's text, hooks and transcript
  options: {<<: *helper, forward_subagent_text: true, hooks: {SubagentStart: [{}], SubagentStop: [{}], PreToolUse: [{}]}}
  files: {a.txt: ZZa}
  replies: *delegation
  steps: [{query: ZZgo}, {function: [get_subagent_messages, $session, $task]}]

- name: a background subagent starts a turn when it ends
  options: *helper
  replies:
    - &background {Agent: {description: ZZjob, prompt: ZZtask, subagent_type: ZZhelper}}
    - &held {when: ZZchild, text: ZZfound, hold: true}
    - ZZstarted
    - ZZreported
  steps: [{session: [{ask: ZZgo}, {model: /release}, {receive: }]}]

- name: receive_response can wait for background subagents
  sdks: [python]
  options: {<<: *helper, wait_for_background_agents: true}
  replies: [*background, *held, ZZstarted, ZZreported]
  steps: [{session: [{send: ZZgo}, {model: /seen/3}, {call: [get_context_usage]}, {model: /release}, {receive: }]}]

- name: a background command is stopped
  options: {allowed_tools: [Bash]}
  replies: [{Bash: {command: sleep 50, description: ZZnap, run_in_background: true}}, ZZstarted, ZZafter]
  steps: [{session: [{ask: ZZgo}, {call: [stop_task, $task]}, {ask: ZZnext}]}]

- name: an agent runs the session, and a tool has an alias
  sdks: [typescript]
  options: {<<: *helper, agent: ZZhelper, tool_aliases: {Look: Read}, system_prompt: {type: preset, preset: claude_code}}
  files: {a.txt: ZZa}
  replies: [{Look: {file_path: <cwd>/a.txt}}, ZZdone]
