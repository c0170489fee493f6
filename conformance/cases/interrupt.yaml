# However a run is stopped, it ends once and the next one is clean.

- name: before the first byte
  replies: [{text: Never., hold: never}, Clean.]
  steps:
    - {run: First., session: s, as: r}
    - see: {request: {}}
    - {interrupt: , expect: {interrupted: true}}
    - &interrupted
      join: r
      expect: {stop_reason: interrupted, events: {$where: {type: run_ended}, $is: [{stop_reason: interrupted}]}}
    - &clean
      run: Next.
      session: s
      expect: {stop_reason: done, text: Clean., messages: [{text: Next.}, {text: Clean.}]}

- name: in mid-stream
  each: {model: [claude-opus-5, gpt-5.6-terra, gemini-3-flash-preview, bedrock/us.anthropic.claude-opus-5, ollama/qwen3]}
  options: {model: "${model}", tools: [add]}
  tools: {add: read}
  replies: [{reasoning: Hm., text: Half a, calls: [{name: add}], stall: never}, Clean.]
  steps:
    - {run: {prompt: First., on_notification: watch}, session: s, as: r}
    - see: {event: {type: text_delta}}
    - interrupt:
    - *interrupted
    - *clean
    - all: {callback: {$each: {name: watch}}}

- name: in a tool of the program, which is told
  options: {tools: [slow, after], allow: [slow, after]}
  tools: {slow: write, after: write}
  callbacks: {slow: {hold: never}}
  replies: [{calls: [{name: slow}, {name: after}]}, Clean.]
  steps:
    - {run: First., session: s, as: r}
    - see: {callback: {name: slow}}
    - interrupt:
    - *interrupted
    - see: {cancelled: {name: slow}}
    - *clean
    - requests: [{}, {messages: [{}, {}, {role: tool, is_error: true}, {role: tool, is_error: true}, {text: Next.}]}]
    - all: {callback: [{name: slow}]}

- name: in a shell command, which is killed
  options: {permission_mode: yolo}
  replies: [{calls: [{name: bash, input: {command: "sleep $((500 + 100))"}}]}, Clean.]
  steps:
    - {run: First., session: s, as: r}
    - running: sleep 600
    - interrupt:
    - *interrupted
    - gone: sleep 600
    - *clean

- name: in a permission callback
  options: {on_permission: gate}
  callbacks: {gate: {hold: late, return: {type: allow}}}
  replies: [{calls: [{name: write, input: {file_path: new.txt, content: x}}]}, Clean.]
  steps:
    - {run: First., session: s, as: r}
    - see: {callback: {name: gate}}
    - interrupt:
    - *interrupted
    - release: late
    - *clean
    - files: {new.txt: null}

- name: from inside the run's own tool
  options: {tools: [stop]}
  tools: {stop: read}
  callbacks: {stop: {do: [{interrupt: , as: inner}], hold: never}}
  replies: [{calls: [{name: stop}]}, Clean.]
  steps:
    - {run: First., session: s, as: r}
    - *interrupted
    - see: {wire: {from: runtime, method: session/interrupt, result: {interrupted: true}}}
    - forget: inner  # Where the tool's cancellation reaches the calls that it makes, this one is cancelled.
    - *clean

- name: in the wait before a retry
  replies: [{error: overloaded, headers: {retry-after: "100"}}]
  steps:
    - {run: {prompt: First., on_notification: watch}, session: s, as: r}
    - see: {event: {type: retrying}}
    - interrupt:
    - *interrupted

- name: with no run, it does not touch the next
  replies: [Clean.]
  steps:
    - {interrupt: , expect: {interrupted: false}}
    - *clean

- name: by leaving the stream
  replies: [{text: Half a, stall: never}, Clean.]
  steps:
    - {stream: First., session: s, until: {type: text_delta}}
    - {stream: Next., session: s, expect: {text: Clean., events: {$where: {type: run_ended}, $is: [{stop_reason: done}]}}}
    - subscribe: 0
      until: {type: run_ended, stop_reason: done}
      expect: {events: {$where: {type: run_ended}, $is: [{stop_reason: interrupted}, {}]}}

- name: by cancelling the call
  skip: {python-sync: a thread cannot be cancelled}
  replies: [{text: Never., hold: never}, Clean.]
  steps:
    - {run: First., session: s, as: r}
    - see: {request: {}}
    - cancel: r
    - {join: r, error: Cancelled}
    - see: {wire: {from: runtime, method: session/run, result: {stop_reason: interrupted}}}
    - *clean

- name: by closing the session from elsewhere
  replies: [{text: Never., hold: never}]
  steps:
    - {run: First., session: s, as: r}
    - see: {request: {}}
    - close:
    - *interrupted

- name: it leaves other sessions running
  replies: [{when: First, text: Never., hold: never}, {when: Other, text: Fine., hold: other}]
  steps:
    - {run: First., session: s, as: r}
    - {run: Other., session: t, as: other}
    - {see: {request: {}}, count: 2}
    - interrupt:
    - *interrupted
    - release: other
    - {join: other, expect: {stop_reason: done, text: Fine.}}
