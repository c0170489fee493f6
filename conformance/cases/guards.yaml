# Rules, guards that fail, rewritten input, tenants and the stated limits.

- name: a guard that raises denies, even in yolo
  each: &guards
    - {kind: on_permission, on_permission: gate, hooks: null}
    - {kind: a hook, on_permission: null, hooks: {tool_call: [gate]}}
  options: {permission_mode: yolo, on_permission: "${on_permission}", hooks: "${hooks}"}
  callbacks: {gate: {raise: boom}}
  replies: &writes [{calls: [&write {name: write, input: {file_path: new.txt, content: x}}]}, Done.]
  steps:
    - {run: Go., expect: {stop_reason: done, denials: [{tool: write, reason: {$contains: boom}}]}}
    - &unwritten {files: {new.txt: null}}

- name: a guard that does not answer in time denies, and its late approval does nothing
  each: *guards
  options: {on_permission: "${on_permission}", hooks: "${hooks}", guard_timeout: 0.2}
  callbacks: {gate: {hold: late, return: {type: allow}}}
  replies: *writes
  steps:
    - {run: Go., session: s, expect: {denials: [{reason: {$contains: guard_timeout}}]}}
    - release: late
    - {messages: , expect: {messages: {$len: 4}}}
    - *unwritten

- name: an answer that is no decision denies
  only: [wire]
  invalid_wire: true
  options: {on_permission: gate}
  callbacks: {gate: {return: {type: maybe}}}
  replies: *writes
  steps: [{run: Go., expect: {denials: [{tool: write}]}}, *unwritten]

- name: rewritten input is judged again
  each: *guards
  options: {on_permission: "${on_permission}", hooks: "${hooks}", deny: [write(frozen.txt)]}
  callbacks:
    gate:
      - return: {type: allow, input: {file_path: frozen.txt, content: x}}
      - return: {type: allow, input: {file_path: ../outside.txt, content: x}}
      - return: {type: allow, input: {file_path: .git/hooks/pre-commit, content: x}}
      - return: {type: allow, input: {file_path: 7}}
  replies: [{calls: [*write, *write, *write, *write]}, Done.]
  steps:
    - {run: Go., expect: {denials: {$len: 3}}}
    - files: {new.txt: null, frozen.txt: null, ../outside.txt: null, .git/hooks/pre-commit: null}

- name: no approval or allow rule lifts a boundary
  each: {mode: [auto, ask]}
  options: {permission_mode: "${mode}", on_permission: gate, allow: [read, write]}
  callbacks: {gate: {return: {type: allow}}}
  files: {~/diary.txt: classified}
  replies:
    - calls:
        - {name: read, input: {file_path: "${home}/diary.txt"}}
        - {name: write, input: {file_path: ../outside.txt, content: x}}
        - {name: write, input: {file_path: .git/config, content: x}}
        - {name: write, input: {file_path: snaffle.toml, content: x}}
    - Done.
  steps:
    - {run: Go., expect: {denials: {$len: 4}, messages: {$text: {$not: {$contains: classified}}}}}
    - files: {../outside.txt: null, .git/config: null, snaffle.toml: null}
    - all: {callback: []}

- name: a deny rule beats every mode, allow rule and approval, also one of a single call
  each: {mode: [auto, ask, yolo]}
  options: {permission_mode: "${mode}", on_permission: gate, allow: [write], deny: [write(new.txt)]}
  callbacks: {gate: {return: {type: allow}}}
  replies: [{calls: [*write, {name: write, input: {file_path: other.txt, content: x}}]}, Done.]
  steps:
    - {run: {prompt: Go., options: {deny: [write(other.txt)]}}, expect: {denials: [{reason: {$contains: new.txt}}, {}]}}
    - files: {new.txt: null, other.txt: null}

- name: an allow rule turns denied into run, but not in plan mode
  each: [{mode: auto, called: [{name: save}]}, {mode: ask, called: [{name: save}]}, {mode: plan, called: []}]
  options: {permission_mode: "${mode}", tools: [save], allow: [save]}
  tools: {save: write}
  replies: [{calls: [{name: save}]}, Done.]
  steps: [{run: Go.}, {all: {callback: "${called}"}}]

- name: an ask rule with nobody to ask denies
  options: {permission_mode: yolo, ask: [write]}
  replies: *writes
  steps: [{run: Go., expect: {denials: [{tool: write}]}}, *unwritten]

- name: a rule that can match nothing is refused
  each: {rule: [wirte, "bash(npm test", "fetch(example.com/page)"]}
  options: {deny: ["${rule}"]}
  steps: [{run: Go., error: ConfigError}]

- name: every decision is stored with its reason
  options: {deny: [read(secret.txt)]}
  agents: {b: {process: other}}
  replies: [{calls: [*write, {name: read, input: {file_path: secret.txt}}]}, Done.]
  steps:
    - {run: Go., session: s}
    - subscribe: 0
      agent: b
      until: {type: run_ended}
      expect:
        events: {$has: [{type: tool_started, reason: {$len: {$gt: 0}}}, {type: tool_denied, reason: {$contains: secret.txt}}]}

- name: a stricter mode holds from the next call of a run, and for queued prompts
  options: {tools: [write, slow]}
  tools: {slow: read}
  callbacks: {slow: {hold: tool}}
  replies: [{calls: [{name: slow}, *write]}, Done., {calls: [*write]}, Done.]
  steps:
    - submit: Go.
    - submit: Again.
    - see: {callback: {name: slow}}
    - set_permission_mode: plan
    - release: tool
    - {wait: , expect: {denials: {$len: 2}}}
    - *unwritten

- name: an edit keeps every other byte, and the mode
  each:
    - {file: CRLF, before: b25lDQp0d28NCnRocmVlDQo=, after: MQ0KMg0KdGhyZWUNCg==}
    - {file: a BOM, before: 77u/b25lCnR3bwp0aHJlZQ==, after: 77u/MQoyCnRocmVl}
    - {file: Windows-1252, before: b25lCnR3bwpjYWbpCg==, after: MQoyCmNhZukK}
    - {file: UTF-16, before: //5vAG4AZQAKAHQAdwBvAAoA, after: //4xAAoAMgAKAA==}
    - {file: mixed line ends, before: b25lCnR3bwp0aHJlZQ0K, after: MQoyCnRocmVlDQo=}
  files: {"año uno.txt": {base64: "${before}", mode: 0o755}}
  replies:
    - calls:
        - {name: grep, input: {pattern: ^two$}}
        - &read {name: read, input: {file_path: año uno.txt}}
        - &edit {name: edit, input: {file_path: año uno.txt, old_string: "one\ntwo", new_string: "1\n2"}}
    - Done.
  steps:
    - run: Go.
    - requests: [{}, {messages: [{}, {}, {text: {$contains: año uno.txt}}, {text: {$contains: two}}, {}]}]
    - files: {"año uno.txt": {base64: "${after}", mode: 0o755}}

- name: an edit is refused if the file changed since it was read
  files: {"año uno.txt": "one\ntwo"}
  replies: [{calls: [*read]}, {calls: [*edit], hold: model}, Done.]
  steps:
    - {run: Go., as: r}
    - {see: {request: {}}, count: 2}
    - write: {"año uno.txt": "one\ntwo\nmine"}
    - release: model
    - {join: r}
    - requests: [{}, {}, {last: {is_error: true, text: {$contains: changed}}}]
    - files: {"año uno.txt": "one\ntwo\nmine"}

- name: a pipe gets an answer, not a wait
  replies: [{calls: [{name: read, input: {file_path: pipe}}, {name: grep, input: {pattern: x}}]}, Done.]
  steps:
    - shell: mkfifo pipe
    - run: Go.
    - requests: [{}, {messages: [{}, {}, {is_error: true}, {}]}]

- name: a message past the size limit is refused, and other sessions go on
  only: [wire]
  invalid_wire: true
  deadline: 120
  replies: [{text: Fine., hold: model}]
  steps:
    - {run: Hi., as: r}
    - see: {request: {}}
    - send: {$repeat: [xxxxxxxxxxxxxxxx, 8400000]}
    - {see: {wire: {from: runtime, error: {data: {code: LimitExceeded}}}}}
    - release: model
    - {join: r, expect: {text: Fine.}}

- name: arguments that are nested too deep go back to the model as an error
  options: {tools: [look]}
  tools: {look: read}
  replies: [{calls: [{name: look, raw: '{"a":[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}'}]}, Sorry.]
  steps:
    - {run: Go., expect: {text: Sorry.}}
    - requests: [{}, {last: {is_error: true}}]
    - all: {callback: []}

- name: a tool's value that is nested too deep is an error result
  options: {tools: [look]}
  tools: {look: read}
  callbacks: {look: {return: {value: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}}}
  replies: [{calls: [{name: look}]}, Sorry.]
  steps: [{run: Go.}, {requests: [{}, {last: {is_error: true, text: {$contains: nested}}}]}]
