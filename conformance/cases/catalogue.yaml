# Finding, naming and deleting sessions, and what a later agent gets from one.

- name: the list is filtered by workspace and metadata, across pages
  each: {store: [file, memory, host]}
  options: {store: "${store}", metadata: {tenant: acme}}
  agents: {b: {from: a, options: {cwd: sub, metadata: {tenant: bolt}}}}
  files: {sub/x: x}
  replies: [{text: Hello., times: 4}]
  steps:
    - {run: First., session: s}
    - {run: Second., session: t}
    - {run: Third., session: u}
    - {run: Fourth., agent: b, session: v}
    - {sessions: {limit: 1}, expect: {sessions: {$len: 4}}}
    - {sessions: {metadata: {tenant: acme}, limit: 2}, expect: {sessions: {$len: 3, $each: {cwd: "${workspace}"}}}}
    - {sessions: sub, expect: {sessions: [{id: "${v}", title: Fourth., metadata: {tenant: bolt}}]}}
    - {sessions: {metadata: {tenant: nobody}}, expect: {sessions: []}}

- name: a new title and metadata reach other processes and later calls
  each: {store: [file, host]}
  options: {store: "${store}", tools: [look], metadata: {stage: draft}}
  agents: {b: {process: other, options: {store: "${store}"}}}
  tools: {look: read}
  replies: [{calls: [{name: look}]}, Done.]
  steps:
    - {client: {method: session/update, params: {title: Taxes, metadata: {stage: final}}}, session: s}
    - {run: Look., session: s}
    - see: {callback: {name: look, args: {metadata: {stage: final}}}}
    - {sessions: {metadata: {stage: final}}, agent: b, expect: {sessions: [{id: "${s}", title: Taxes}]}}

- name: a chosen id is made only on request, and cannot be a path
  steps:
    - {open: ticket-7, error: {code: SessionNotFound, message: {$contains: ticket-7}}}
    - {open: {session_id: ticket-7, create: true}, expect: {id: ticket-7}}
    - {open: ticket-7, expect: {id: ticket-7}}
    - {open: {session_id: ../outside, create: true}, error: ConfigError}

- name: deleting ends the run and leaves nothing of the session
  options: {session_dir: "${root}/store"}
  replies: [{calls: [{name: write, input: {file_path: new.txt, content: x}}]}, {text: Never., hold: never}]
  steps:
    - {run: Go., session: s, as: r}
    - {see: {request: {}}, count: 2}
    - delete:
    - {join: r, expect: {stop_reason: interrupted}}
    - {messages: , error: SessionNotFound}
    - {sessions: , expect: {sessions: []}}
    - {shell: "find ${root}/store -name '*${s}*'", expect: {stdout: ""}}

- name: a session that is deleted and made again is new to every process
  agents: {b: {process: other}}
  replies: [Old., New.]
  steps:
    - {run: Hi., session: s}
    - {delete: , agent: b}
    - {open: {session_id: "${s}", create: true}, agent: b}
    - {run: Again., session: s}
    - requests: [{}, {messages: [{text: Again.}]}]

- name: the log is private and holds no key
  options: {api_key: sk-classified, env: {DEPLOY_TOKEN: also-classified}}
  replies: [Hello.]
  steps:
    - {open: , expect: {id: {$save: s}, path: {$save: log}}}
    - {run: Hi., session: s}
    - files: {"${log}": {mode: 0o600, text: {$contains: Hello., $not: {$contains: classified}}}}

- name: a later agent gets the model, workspace and restrictions, but no rights
  options: {model: gpt-5.6-terra, cwd: sub, permission_mode: yolo, deny: [read(secret.txt)]}
  agents: {b: {process: other, options: {model: null}}}
  files: {sub/secret.txt: x, sub/open.txt: inside, outside.txt: x}
  replies:
    - Hello.
    - calls:
        - {name: read, input: {file_path: secret.txt}}
        - {name: read, input: {file_path: ../outside.txt}}
        - {name: read, input: {file_path: open.txt}}
    - Done.
  steps:
    - {run: Hi., session: s}
    - {run: Read., agent: b, session: s, expect: {denials: {$len: 2}}}
    - requests: [{}, {}, {model: gpt-5.6-terra, last: {text: {$contains: inside}}}]

- name: a model and mode that were set hold in the next process
  agents: {b: {process: other}}
  replies: [{calls: [{name: write, input: {file_path: new.txt, content: x}}]}, Denied.]
  steps:
    - set_model: gpt-5.6-terra
    - set_permission_mode: ask
    - {run: Go., agent: b, session: s, expect: {denials: [{tool: write}]}}
    - requests: {$each: {model: gpt-5.6-terra}}

- name: a session does not go on without a guard or tool that it had, unless told to
  options: {on_permission: gate, hooks: {tool_call: [check]}, tools: [read, look]}
  agents:
    bare: {process: other}
    willing: {process: other, options: {allow_missing: true}}
  tools: {look: read}
  replies: [Hello., Unguarded.]
  steps:
    - {run: Hi., session: s}
    - {messages: , agent: bare, expect: {messages: {$len: 2}}}
    - run: Go on.
      agent: bare
      session: s
      error: {code: ConfigError, message: {$contains: [on_permission, tool_call, look, allow_missing]}}
    - {fork: , agent: bare, expect: {id: {$save: f}}}
    - {run: Go on., agent: bare, session: f, error: ConfigError}
    - {run: Go on., agent: willing, session: s, expect: {text: Unguarded.}}
    - requests: [{}, {tools: [read]}]
