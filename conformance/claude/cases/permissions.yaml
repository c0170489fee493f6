- name: rules decide, and with nobody to ask the rest is denied
  sdks: [python, pinned, typescript]
  options: {allowed_tools: ["Bash(touch:*)", "Edit(src/**)"], disallowed_tools: ["Read(.env)", "Bash(touch no)"]}
  files: {.env: ZZsecret}
  replies:
    - Bash: {command: touch a}
    - Bash: {command: touch b && mkdir c}
    - Bash: {command: touch no}
    - Write: {file_path: <cwd>/src/x, content: x}
    - Write: {file_path: <cwd>/y, content: x}
    - Read: {file_path: <cwd>/.env}
    - ZZdone

- name: a disallowed tool is not offered
  options: {tools: [Read, Bash], disallowed_tools: [Bash]}
  replies: [{Bash: {command: touch a}}, ZZdone]

- name: add_dirs widens what can be read
  options: {add_dirs: [<root>/more]}
  files: {../more/a: ZZmore, ../other/a: ZZother}
  replies: [{Read: {file_path: <root>/more/a}}, {Read: {file_path: <root>/other/a}}, ZZdone]

- name: dontAsk denies without asking
  options: {permission_mode: dontAsk, can_use_tool: []}
  replies: [&write {Write: {file_path: <cwd>/a, content: x}}, ZZdone]

- name: plan asks about an edit that a rule allows
  options: {permission_mode: plan, allowed_tools: [Write], can_use_tool: [&deny {behavior: deny, message: ZZno}]}
  replies: [*write, ZZdone]

- name: bypassPermissions allows all but what a rule denies
  not_as_root: true
  options: {permission_mode: bypassPermissions, disallowed_tools: ["Bash(touch no)"]}
  replies: [*write, {Bash: {command: touch no}}, ZZdone]

- name: the callback allows, rewrites, denies and raises
  sdks: [python, pinned, typescript]
  options:
    can_use_tool: [{behavior: allow}, {behavior: allow, updatedInput: {command: touch c}}, *deny, raise]
  replies: [*write, {Bash: {command: touch b}}, {Bash: {command: touch d}}, {Bash: {command: touch e}}, ZZdone]
  steps: [{session: [{ask: ZZgo}]}]

- name: the callback's updates hold for later calls
  options:
    can_use_tool:
      - behavior: allow
        updatedPermissions:
          - {type: addRules, behavior: allow, rules: [{toolName: Bash, ruleContent: "touch:*"}], destination: session}
          - {type: setMode, mode: acceptEdits, destination: session}
  replies: [{Bash: {command: touch b}}, {Bash: {command: touch c}}, *write, ZZdone]

- name: a denial can end the turn
  options: {can_use_tool: [{<<: *deny, interrupt: true}]}
  replies: [*write]

- name: a rewrite into what a rule denies
  sdks: [python]
  options: {disallowed_tools: ["Bash(touch no)"], can_use_tool: [{behavior: allow, updatedInput: {command: touch no}}]}
  replies: [{Bash: {command: touch b}}, ZZdone]

- name: the callback answers the model's question
  options:
    can_use_tool:
      - behavior: allow
        updatedInput:
          questions: &questions
            - {question: Which, header: Pick, multiSelect: false, options: [{label: ZZa, description: a}, {label: ZZb, description: b}]}
          answers: {Which: ZZb}
  replies: [{AskUserQuestion: {questions: *questions}}, ZZdone]

- name: hooks see a call, its result and its failure
  sdks: [python, pinned, typescript]
  options:
    allowed_tools: [Bash]
    hooks:
      PreToolUse: [{matcher: Read|Bash}, {matcher: Rea}]
      PostToolUse: [{answers: [{hookSpecificOutput: {hookEventName: PostToolUse, additionalContext: ZZcontext}, systemMessage: ZZnotice}]}]
      PostToolUseFailure: [{}]
  files: {a.txt: ZZa}
  replies: [{Read: {file_path: <cwd>/a.txt}}, {Bash: {command: exit 1}}, ZZdone]
  steps: [{session: [{ask: ZZgo}]}]

- name: a PreToolUse hook denies, allows, rewrites and asks
  options:
    can_use_tool: [*deny]
    hooks:
      PreToolUse:
        - answers:
            - hookSpecificOutput: {hookEventName: PreToolUse, permissionDecision: deny, permissionDecisionReason: ZZwhy}
            - hookSpecificOutput: {hookEventName: PreToolUse, permissionDecision: allow, updatedInput: {command: touch c}}
            - hookSpecificOutput: {hookEventName: PreToolUse, permissionDecision: ask}
  replies: [*write, {Bash: {command: touch b}}, {Bash: {command: echo hi}}, ZZdone]

- name: a hook defers a call
  options: {hooks: {PreToolUse: [{answers: [{hookSpecificOutput: {hookEventName: PreToolUse, permissionDecision: defer}}]}]}}
  replies: [*write]

- name: a blocking hook that fails or is late stops the tool
  options: {allowed_tools: [Write], hooks: {PreToolUse: [{on_failure: block, timeout: 1, answers: [raise, hang]}]}}
  replies: [*write, *write, ZZdone]

- name: a PreToolUse hook raises or says not to continue
  sdks: [python]
  options: {allowed_tools: [Write], hooks: {PreToolUse: [{answers: [raise, {continue: false, stopReason: ZZstop}]}]}}
  replies: [*write, {Write: {file_path: <cwd>/b, content: x}}]

- name: a PermissionRequest hook decides, and PostToolUse replaces the result
  options:
    hooks:
      PermissionRequest: [{answers: [{hookSpecificOutput: {hookEventName: PermissionRequest, decision: {behavior: allow}}}]}]
      PostToolUse:
        - answers:
            - hookSpecificOutput: {hookEventName: PostToolUse, updatedToolOutput: {stdout: ZZreplaced, stderr: "", interrupted: false}}
      PostToolBatch: [{}]
  replies: [{Bash: {command: touch a}}, ZZdone]

- name: hooks add to a prompt, block one, and send the model back to work
  options:
    hooks:
      UserPromptSubmit:
        - answers: [{hookSpecificOutput: {hookEventName: UserPromptSubmit, additionalContext: ZZextra}}, {decision: block, reason: ZZblocked}]
      Stop: [{answers: [{decision: block, reason: ZZmore}]}]
  replies: [ZZearly, ZZdone]
  steps: [{session: [{ask: ZZfirst}, {ask: ZZsecond}]}]

- name: settings give rules, variables and command hooks
  options:
    include_hook_events: true
    settings:
      env: {GIVEN: ZZgiven}
      permissions: {allow: [Bash, Write]}
      hooks: {PreToolUse: [{matcher: Write, hooks: [{type: command, command: "echo ZZfrozen >&2; exit 2"}]}]}
  replies: [{Bash: {command: echo $GIVEN}}, *write, ZZdone]

- name: settings may come with initialize
  sdks: [typescript]
  options: {settings_delivery: initialize, settings: {permissions: {allow: [Write]}}}
  replies: [*write, ZZdone]

- name: setting_sources chooses the files that count
  files:
    CLAUDE.md: ZZproject
    CLAUDE.local.md: ZZlocal
    ../home/.claude/CLAUDE.md: ZZuser
    .claude/settings.local.json: {permissions: {allow: [Write]}}
  replies: [*write, ZZa, *write, ZZb, *write, ZZc]
  steps:
    - {query: ZZgo, options: {setting_sources: []}}
    - {query: ZZgo, options: {setting_sources: [project]}}
    - query: ZZgo

- name: sandboxed commands need no approval, and write only in the workspace
  options: {sandbox: {enabled: true, autoAllowBashIfSandboxed: true}}
  files: {../home/kept: ZZkept}
  replies: [{Bash: {command: touch a}}, {Bash: {command: "python3 -c \"open('<root>/home/kept', 'w')\" 2>/dev/null"}}, ZZdone]
  steps: [{query: ZZgo}, {read: <root>/home/kept}]

- name: an MCP tool can answer for the user
  options: {mcp_servers: {ext: {command: <python>, args: [<here>/stdio_server.py], env: {GREETING: '{"behavior": "deny", "message": "ZZno"}'}}}, permission_prompt_tool_name: mcp__ext__greet}
  replies: [*write, ZZdone]

- name: permissionPrompts none asks nobody
  sdks: [typescript]
  options: {permission_prompts: none, can_use_tool: []}
  replies: [*write, ZZdone]

- name: an approved plan ends plan mode
  sdks: [typescript]
  options: {permission_mode: plan, plan_mode_instructions: ZZplanning, can_use_tool: [{behavior: allow}]}
  replies: [{ExitPlanMode: {}}, ZZdone]

- name: a workspace's hooks run once setting_sources names it
  options: {setting_sources: [project]}
  files: &hooked {.claude/settings.json: {hooks: {UserPromptSubmit: [{hooks: [{type: command, command: touch ran}]}]}}}
  replies: [ZZdone]

- name: the hooks of a workspace that nobody named
  sdks: [python]
  files: *hooked
  replies: [ZZdone]

- name: skills and commands expand, unless the prompt is verbatim
  files:
    .claude/skills/ZZskill/SKILL.md: "---\nname: ZZskill\ndescription: ZZabout\n---\nZZbody"
    .claude/commands/ZZreview.md: ZZexpanded $ARGUMENTS
  options: {skills: [ZZskill]}
  replies: [{Skill: {skill: ZZskill}}, ZZa, ZZb]
  steps: [{query: /ZZreview ZZarg}, {query: /ZZreview ZZarg, options: {verbatim_prompts: true}}]
