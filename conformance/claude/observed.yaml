# The keys that are compared, at any depth of what a program saw. All others are left out.

# As they are, with the same rules inside.
kept: [
  class, type, subtype, data, message, role, model, call, value, id, name, event, index, delta, content_block,
  parent_tool_use_id, tool_use_id, is_error, isSynthetic, isReplay, error_status, exit_code, thinking, signature,
  partial_json, stop_reason, terminal_reason, num_turns, api_error_status, total_cost_usd, origin, kind, attempt,
  usage, input_tokens, output_tokens, modelUsage, model_usage, claude-sonnet-4-5, claude-haiku-4-5, inputTokens,
  outputTokens, costUSD, permission_denials, deferred_tool_use, tool_name, suggests, blocked_path,
  cwd, permissionMode, permission_mode, apiKeySource, mcp_servers, status, mode, original_model, fallback_model,
  tool_use_result, tool_response, file, filePath, numLines, startLine, totalLines, oldString, newString, replaceAll,
  originalFile, stdout, interrupted, filenames, numFiles, numMatches, agentType, totalToolUseCount, success,
  commandName, hook_event_name, hook_event, outcome, stop_hook_active, agent_type, trigger, source, tool_calls,
  compact_metadata, task_type, subagent_type, last_tool_name, patch, mcpServers, serverInfo, version, annotations,
  readOnly, added, removed, canRewind, filesChanged, insertions, deletions, still_queued, maxTokens, effective,
  custom_title, customTitle, first_prompt, firstPrompt, tag,
]

# Whole.
whole: [input, tool_input, structured_output, structuredPatch, oldTodos, newTodos, answers, effective]

# Ids, as the order in which they first appear.
numbered: [session_id, sessionId, task_id, agent_id, agentId, backgroundTaskId]

# Only whether they are there.
present: [uuid, transcript_path, duration_ms, totalTokens, created_at, createdAt, user_message_uuid]

# Prose, which may be the runtime's own: only the case's markers in it, which are the words that start with ZZ.
# The names in a list are treated alike.
prose: [
  content, text, result, errors, error, prompt, summary, description, last_assistant_message, custom_instructions,
  compact_summary, slash_commands, commands, agents, skills,
]
