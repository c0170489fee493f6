# What is left after a crash, a damaged log or a store that fails.

- name: wait goes on after a crash in a call, which is not run again
  options: &pay {tools: [pay], allow: [pay]}
  tools: {pay: write}
  callbacks: {pay: [{hold: never}, paid]}
  replies: [{reasoning: Hm., calls: [{name: pay, input: {n: 1}}, {name: pay, input: {n: 2}}]}, Checked.]
  steps:
    - submit: Pay twice.
    - see: {callback: {name: pay}}
    - &crash {kill: runtime}
    - &dead {kill: driver}
    - {wait: , expect: {stop_reason: done, text: Checked.}}
    - requests: [{}, {messages: [{}, {}, &unknown {is_error: true, text: {$contains: outcome unknown}}, {text: paid}]}]
    - all: {callback: [{args: {input: {n: 1}}}, {args: {input: {n: 2}}}]}

- name: a new prompt after a crash ends the open run first
  options: *pay
  tools: {pay: write}
  callbacks: {pay: {hold: never}}
  replies: [{calls: [{name: pay}, {name: pay}]}, Moved on.]
  steps:
    - {run: Pay twice., session: s, as: r}
    - see: {callback: {name: pay}}
    - kill: runtime
    - {join: r, error: RuntimeExited}
    - {run: Never mind., session: s, expect: {messages: [{text: Never mind.}, {text: Moved on.}]}}
    - requests: [{}, {messages: [{}, {}, *unknown, {text: {$contains: not run}}, {}]}]
    - all: {callback: [{name: pay}]}

- name: a runtime whose program is killed ends the run, and keeps the queue
  replies: [{text: Never., hold: never}, A2.]
  steps:
    - submit: Q1.
    - see: {request: {}}
    - submit: Q2.
    - kill: driver
    - gone: snaffle serve
    - {wait: , expect: {text: A2.}}
    - requests: [{}, {messages: {$text: {$contains: [Q1., Q2.]}}}]

- name: queued prompts run in order at the next submit, with their options, and not on opening
  replies: [&never {text: Never., hold: never}, A2., A3.]
  steps:
    - submit: Q1.
    - &asked {see: {request: {}}}
    - submit: {prompt: Q2., options: {model: gpt-5.6-terra}}
    - *crash
    - *dead
    - {messages: , expect: {messages: [{text: Q1.}]}}
    - requests: [{}]
    - {run: Q3., session: s, expect: {text: A3.}}
    - requests: [{}, {model: gpt-5.6-terra}, {model: claude-opus-5, last: {text: Q3.}}]

- name: a submit that is repeated after a crash gets its run going
  replies: [*never, A1.]
  steps:
    - {submit: &keyed {prompt: Q1., idempotency_key: k}, expect: {message_id: {$save: q1}}}
    - *asked
    - *crash
    - *dead
    - {submit: *keyed, expect: {message_id: "${q1}"}}
    - {subscribe: 0, until: {type: run_ended}, expect: {events: {$has: [{stop_reason: done, text: A1.}]}}}

- name: a process that waits takes over when the writer dies
  agents: &other {b: {process: other}}
  replies: [*never, A1.]
  steps:
    - submit: Q1.
    - *asked
    - {wait: , agent: b, as: w}
    - kill: runtime
    - {join: w, expect: {text: A1.}}

- name: a guard that was given to one call is not lost in a crash
  replies: [*never]
  steps:
    - submit: {prompt: Q1., options: {on_permission: gate}}
    - *asked
    - *crash
    - *dead
    - {wait: , error: {code: ConfigError, message: {$contains: on_permission}}}
    - {interrupt: , expect: {interrupted: true}}

- name: a torn last line is dropped
  agents: *other
  replies: [A1., A2.]
  steps:
    - &open {open: , expect: {id: {$save: s}, path: {$save: log}}}
    - &one {run: Q1., session: s}
    - shell: printf '{"seq":99,"par' >> ${log}
    - {run: Q2., agent: b, session: s}
    - {messages: , expect: {messages: {$len: 4}}}

- name: a log that cannot be read is named and left as it is
  each:
    - {fault: damage, edit: 3s/.*/garbage/, says: line 3}
    - {fault: a lost line, edit: 3d, says: line 3}
    - {fault: a newer format, edit: '1s/"snaffle":1/"snaffle":99/', says: upgrade}
  agents: *other
  replies: [A1., Fine.]
  steps:
    - *open
    - *one
    - shell: sed -i '${edit}' ${log} && cp ${log} ../copy
    - {run: Q2., agent: b, session: s, error: {code: StoreError, message: {$contains: ["${s}", "${says}"]}}}
    - shell: cmp ${log} ../copy
    - {run: Q1., agent: b, session: t}

- name: a damaged log can still be deleted
  agents: *other
  replies: [A1.]
  steps:
    - *open
    - *one
    - shell: sed -i 3d ${log}
    - {client: {method: session/delete, params: {session_id: "${s}"}}, agent: b}
    - files: {"${log}": null}

- name: a memory store writes no session to disk and is gone with its process
  options: {store: memory}
  replies: [A1., A2.]
  steps:
    - {open: , expect: {id: {$save: s}, path: null}}
    - *one
    - {run: Q2., session: s}
    - same_prefix: [0, 1]
    - {shell: "grep -rl Q1 ${home} ${root}/tmp", expect: {status: 1}}
    - *dead
    - {open: "${s}", error: SessionNotFound}

- name: the store contract passes a sound store
  each: {store: [file, memory, host]}
  options: {store: "${store}"}
  deadline: 60
  steps:
    - {client: store/check, expect: {checks: {$len: {$gt: 10}, $each: {failure: null}}}}
    - {sessions: , expect: {sessions: []}}

- name: the store contract catches a store that loses entries
  options: &host {store: host}
  callbacks: {store/append: {return: {appended: true}}}
  deadline: 60
  steps: [{client: store/check, expect: {checks: {$has: [{failure: {$present: true}}]}}}]

- name: a prompt that the store refuses gets no receipt and never runs
  options: *host
  callbacks: {store/append: [{raise: disk full}, {}]}
  replies: [A2.]
  steps:
    - {submit: Q1., error: {code: StoreError, message: {$contains: disk full}}}
    - {run: Q2., session: s}
    - requests: [{messages: [{text: Q2.}]}]

- name: a prompt with a receipt outlives a store that refuses its run's start
  options: *host
  callbacks: {store/append: [{}, {raise: disk full}, {}]}
  replies: [A1.]
  steps:
    - {run: Q1., session: s, error: StoreError}
    - {wait: , expect: {messages: [{text: Q1.}, {text: A1.}]}}

- name: a call whose start cannot be stored does not run
  options: {store: host, tools: [pay], allow: [pay]}
  tools: {pay: write}
  callbacks: {store/append: [{when: {entries: {$has: [{$contains: '"type":"decision"'}]}}, raise: disk full}]}
  replies: [{calls: [{name: pay}]}, Clean.]
  steps:
    - {run: Pay., session: s, error: {code: StoreError, result: {stop_reason: error}}}
    - {run: Next., session: s, expect: {text: Clean.}}
    - all: {callback: {$each: {name: {$not: pay}}}}

- name: a store that fails for good ends the run, and the session goes on when it is back
  options: *host
  callbacks: {store/append: [{}, {}, {raise: disk full}, {raise: disk full}, {}]}
  replies: [Lost., A1.]
  steps:
    - {run: Q1., session: s, error: {code: StoreError, message: {$contains: disk full}}}
    - {wait: , expect: {messages: [{text: Q1.}, {text: A1.}]}}

- name: a corrupt or oversized image from a tool is an error result, and later requests succeed
  each:
    - {fault: corrupt, data: iVBORw0KGgoAAAAN}
    - {fault: oversized, data: {$repeat: [AAAA, 1500000]}}
  options: {tools: [shot]}
  tools: {shot: read}
  callbacks: {shot: {return: {content: [{type: image, media_type: image/png, data: "${data}"}]}}}
  replies: [{calls: [{name: shot}]}, No picture., A2.]
  steps:
    - *one
    - {run: Q2., session: s}
    - requests: [{}, {last: {role: tool, is_error: true, text: {$contains: image}}}, {}]
