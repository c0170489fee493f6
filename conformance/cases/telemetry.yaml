# OpenTelemetry spans.

- name: spans go under the caller's trace, without content
  options: {telemetry: {endpoint: "${mock}", headers: {x-token: abc}}}
  pages: [{path: /v1/traces, body: {}}]
  files: {a.txt: hunter2}
  replies: [{calls: [{name: read, input: {file_path: a.txt}}]}, It says hunter2.]
  steps:
    - run: {prompt: Is it hunter2?, options: {traceparent: 00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01}}
    - see:
        page:
          headers: {x-token: abc}
          body:
            $not: {$contains: hunter2}
            $json:
              resourceSpans:
                - scopeSpans:
                    - spans:
                        - {name: chat claude-opus-5, traceId: 0af7651916cd43dd8448eb211c80319c}
                        - {name: execute_tool read}
                        - {name: chat claude-opus-5}
                        - {name: invoke_agent snaffle, parentSpanId: b7ad6b7169203331}

- name: a collector that fails costs no run, and an unsampled trace sends nothing
  options: {telemetry: {endpoint: "${mock}"}}
  pages: [{path: /v1/traces, status: 500}]
  replies: [{text: Hello., times: 2}]
  steps:
    - run: {prompt: Hi., options: {traceparent: 00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-00}}
    - run: Hi.
    - see: {page: {}}
    - all: {page: {$len: 1}}
    - {run: {prompt: Hi., options: {traceparent: nonsense}}, error: ConfigError}
