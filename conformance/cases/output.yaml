# Structured output.

- name: every wire gives checked output without a forced call
  each: {model: [claude-opus-5, gpt-5.6-terra, gemini-2.5-pro, openai-compatible/local, bedrock/us.amazon.nova-micro-v1:0]}
  options:
    model: "${model}"
    base_url: "${mock}"
    output_schema: &count {type: object, properties: {count: {type: integer}}, required: [count]}
  replies: [{calls: [{name: StructuredOutput, input: {count: 3}}]}]
  steps:
    - {run: Count., session: s, expect: {stop_reason: done, output: {$exact: {count: 3}}}}
    - requests: [{body: {tool_choice: {$any: [null, auto, {type: auto}]}}}]
    - replies: [{calls: [{name: StructuredOutput, input: {count: 4}}]}]
    - {run: Again., session: s, expect: {output: {count: 4}}}

- name: output that does not fit is asked for again, with the reason
  options: {output_schema: *count}
  replies: [{calls: [{name: StructuredOutput, input: {count: many}}]}, '{"total": 3}', "```json\n{\"count\": 3}\n```"]
  steps:
    - {run: Count., expect: {output: {count: 3}}}
    - requests: [{}, {last: {is_error: true, text: {$contains: /count}}}, {last: {role: user, text: {$contains: required}}}]

- name: no output is never a success
  each: {reply: [{text: Three., times: 5}, {calls: [{name: StructuredOutput, input: {}}], times: 5}]}
  options: {output_schema: *count}
  replies: ["${reply}"]
  steps:
    - {run: Count., error: {code: OutputError, result: {stop_reason: error, output: null}}}

- name: output that is not an object comes unwrapped
  options: {output_schema: {type: array, items: {$ref: "#/$defs/n"}, $defs: {n: {type: integer}}}}
  replies: [{calls: [{name: StructuredOutput, input: {value: [1, 2]}}]}]
  steps:
    - {run: List., expect: {output: [1, 2]}}

- name: one call's schema is not asked of the next, nor of a subagent
  replies:
    - calls: [{name: task, input: {prompt: Look.}}]
    - Three.
    - calls: [{name: StructuredOutput, input: {count: 3}}]
    - Hello.
  steps:
    - {run: {prompt: Count., options: {output_schema: *count}}, session: s, expect: {output: {count: 3}}}
    - {run: Hi., session: s, expect: {text: Hello., output: null}}

- name: a broken schema is refused before any request
  options: {output_schema: {type: objekt}}
  steps:
    - {run: Count., error: {code: ConfigError, message: {$contains: output_schema}}}
