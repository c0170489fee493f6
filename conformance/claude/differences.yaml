# Where snaffle differs from the real CLI on purpose. `case` and `line` are regular expressions, for the name of a case
# and for a line of the report. An entry that no longer matches anything fails the suite.

- why: There is no running estimate of thinking tokens.
  line: system/thinking_tokens is missing

# Safer than the real CLI.

- why: A PreToolUse hook that raises, or that says not to continue, stops the tool.
  case: hook raises or says not to continue
  line: ^(messages (user|system/informational|result/success.permission_denials)|files|requests .messages)
- why: Input that a callback rewrote meets the deny rules again.
  case: a rewrite into what a rule denies
  line: ^(messages (user|result/success.permission_denials)|files)
- why: The shell does not see the provider's key.
  case: the provider's key
  line: ZZkey
- why: Structured output is asked for five times, and without it the result is an error.
  case: structured output that never comes
  line: ^(messages|requests|answers raised)
- why: Hooks in a workspace that is neither trusted nor named stop the start.
  case: workspace that nobody named
  line: ^(messages|answers raised|files .ran|requests)

# What the model is told.

- why: The model is told why a hook failed, and why a call that ended the turn was denied.
  case: blocking hook that fails|denial can end the turn
  line: '(content|tool_use_result|requests .messages): "[^"]*" -> "[^"]*ZZ(raised|no)"'
- why: Subagents are listed in the Agent tool's description, not in the messages.
  line: 'requests .messages: "ZZgo ZZhelper" -> "ZZgo"'
- why: The model gets a command's expansion without its name.
  case: commands expand
  line: 'requests .messages: "(.*) ZZreview (.*)" -> "\1 \2"'
- why: No thinking display is asked for unless the program names one.
  line: 'thinking.display: "updates" -> null'

# What programs are told.

- why: Messages that are for a terminal's display are not sent.
  line: system/(notification|session_title_changed) is missing
- why: A plan's file is named after the session.
  case: approved plan
  line: 'filePath: "<root>/home/.claude/plans/.*" -> "<root>/home/.claude/plans/'
- why: The reply that spent the budget counts in `usage`.
  line: 'error_max_budget_usd.usage.\w+: 0 ->'
- why: A result has no `tool_calls`, which neither SDK declares.
  line: 'result/\w+.tool_calls: \{\} -> null'
- why: The summary request of /compact has its instructions in the system prompt, and the command leaves no trace after.
  case: compact keeps
  line: '^requests .*ZZfocus'
- why: A PostToolUse hook's `systemMessage` comes before the tool's result, not after.
  case: hooks see a call
  line: system/informational is (missing|extra)
- why: A read that a deny rule stops is announced by `permission_denied`, as other denials are.
  case: rules decide
  line: 'system/permission_denied is extra: .*"tool_name": "Read"'
- why: A call whose hook was late is in `permission_denials`.
  case: blocking hook that fails
  line: 'permission_denials: write is extra'
- why: Every hook is given `permission_mode` and `model`.
  line: 'callbacks \w+.(permission_mode|model): null -> '
- why: Context usage does not list agents or skills.
  line: getcontextusage.value.(agents|skills)
- why: /compact does not report its duration, nor /clear its prompt or an empty list of tasks.
  case: compact keeps
  line: compact_metadata.duration_ms|conversationreset.user_message_uuid|background_tasks_changed is missing
- why: Thinking is switched off by leaving it out of the request, where that is the model's default.
  line: 'requests .thinking: \{"type": "disabled"\} -> null'
- why: The notice of a failed hook has no `tag`, and a late hook gets one too.
  case: blocking hook that fails
  line: system/informational(.tag| is extra)
- why: A call that a hook sent to the callback comes with suggestions.
  case: rewrites and asks
  line: 'suggests: false -> true'
- why: A stopped command's notification has no `duration_ms`.
  line: 'task_notification.duration_ms: true -> null'
