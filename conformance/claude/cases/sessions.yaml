- name: a session is resumed, continued and forked
  sdks: [python, pinned, typescript]
  replies: [ZZone, ZZtwo, ZZthree, ZZfour]
  steps:
    - query: ZZa
    - {query: ZZb, options: {resume: $session}}
    - {query: ZZc, options: {continue_conversation: true}}
    - {query: ZZd, options: {resume: $session, fork_session: true}}

- name: a chosen id is used once, and history is cut at a message
  replies: [ZZone, ZZtwo, ZZthree]
  steps:
    - {session: [{ask: ZZa}, {ask: ZZb}], options: {session_id: &id 11111111-2222-4333-8444-555555555555}}
    - {query: ZZc, options: {resume: *id, resume_session_at: $first_reply}}
    - function: [get_session_messages, *id]
    - {query: ZZd, options: {session_id: *id}}

- name: an unknown session is an error
  options: {resume: *id}

- name: a session that is not persisted leaves nothing
  sdks: [typescript]
  options: {persist_session: false}
  replies: [ZZone]
  steps: [{query: ZZa}, {function: [list_sessions]}]

- name: the session functions read and edit a transcript, and a fork resumes
  files: {a.txt: ZZa}
  replies: [{text: ZZlook, Read: {file_path: <cwd>/a.txt}}, ZZone, ZZtwo]
  steps:
    - query: ZZa
    - function: [get_session_info, $session]
    - function: [rename_session, $session, " Title "]
    - function: [tag_session, $session, kept]
    - {function: [list_sessions], with: {directory: <cwd>}}
    - function: [get_session_messages, $session]
    - {function: [get_session_messages, $session], with: {offset: 1, limit: 2}}
    - function: [list_subagents, $session]
    - {function: [fork_session, $session], with: {up_to_message_id: $first_reply}}
    - function: [delete_session, $session]
    - function: [list_sessions]
    - function: [rename_session, $session, gone]
    - function: [rename_session, ../escape, bad]
    - {query: ZZb, options: {resume: $fork}}

- name: a store gets every line, and a session resumes from it alone
  options: {session_store: true}
  replies: [ZZone, ZZtwo, ZZthree]
  steps:
    - query: ZZa
    - function: [delete_session, $session]
    - {query: ZZb, options: {resume: $session, session_store_flush: eager}}
    - {function: [rename_session, $session, Title], store: true}
    - {function: [tag_session, $session, kept], store: true}
    - {function: [get_session_info, $session], store: true}
    - {function: [fork_session, $session], store: true}
    - {function: [delete_session, $session], store: true}
    - {query: ZZc, options: {continue_conversation: true}}
    - {function: [list_sessions], store: true}
    - {function: [get_session_messages, $fork], store: true}

- name: a session and its subagents are imported into a store
  replies: [{Agent: {description: ZZjob, prompt: ZZtask, subagent_type: general-purpose, run_in_background: false}}, ZZfound, ZZdone]
  steps:
    - query: ZZa
    - function: [import_session_to_store, $session]
    - {function: [get_subagent_messages, $session, $task], store: true}

- name: files go back to a prompt
  sdks: [python, pinned, typescript]
  options: {enable_file_checkpointing: true, permission_mode: acceptEdits, extra_args: {replay-user-messages: null}}
  replies: [{Write: {file_path: <cwd>/a, content: x}}, ZZdone]
  steps: [{session: [{ask: ZZgo}, {read: a}, {call: [rewind_files, $first_prompt]}, {read: a}, {call: [rewind_files, *id]}]}]

- name: compact keeps a summary, and clear keeps nothing
  options: {hooks: {PreCompact: [{}], PostCompact: [{}]}}
  replies: [ZZone, <summary>ZZsummary</summary>, ZZtwo, ZZthree]
  steps: [{session: [{ask: ZZa}, {ask: /compact ZZfocus}, {ask: ZZb}, {ask: /clear}, {ask: ZZc}]}]

- name: settings files are merged for the program to see
  sdks: [typescript]
  files:
    ../home/.claude/settings.json: {model: opus, permissions: {deny: [Bash]}}
    .claude/settings.json: {model: haiku, permissions: {deny: [Write]}}
  steps: [{function: [resolve_settings]}]

- name: a session moves between the real CLI and snaffle
  files: {a.txt: ZZa}
  replies: [{Read: {file_path: <cwd>/a.txt}}, ZZone, {Bash: {command: echo ZZran}}, ZZtwo, ZZthree]
  steps:
    - {query: ZZa, on_real_cli: true}
    - {query: ZZb, options: {resume: $session}}
    - {query: ZZc, options: {resume: $session}, on_real_cli: true}

- name: a resumed session keeps its system prompt, unless snapshot is false
  replies: [ZZone, ZZtwo, ZZthree]
  steps:
    - {query: ZZa, options: {system_prompt: ZZfirst}}
    - {query: ZZb, options: {resume: $session, system_prompt: ZZsecond}}
    - {query: ZZc, options: {resume: $session, system_prompt: {type: custom, prompt: ZZthird, snapshot: false}}}

- name: resume_drops_turn refuses to drop another turn
  sdks: [python]
  replies: [ZZone, ZZtwo]
  steps:
    - session: [{ask: ZZa}, {ask: ZZb}]
    - {query: ZZc, options: {resume: $session, resume_session_at: $first_reply, resume_drops_turn: *id}}

- name: a title is stored, and a dry run changes no file
  sdks: [typescript]
  options: {title: Title, enable_file_checkpointing: true, allowed_tools: [Write], extra_args: {replay-user-messages: null}}
  replies: [{Write: {file_path: <cwd>/a, content: "x\n"}}, ZZdone]
  steps: [{session: [{ask: ZZgo}, {call: [rewind_files, $first_prompt, {dryRun: true}]}]}, {function: [get_session_info, $session]}]
