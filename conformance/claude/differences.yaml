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
