# Following a session: after a sequence number, in mid-message, from another process, and slowly.

- name: after a seq come exactly the later stored events
  replies: [A1., A2.]
  steps:
    - {run: Q1., session: s, expect: {events: {$has: [{type: run_ended, seq: {$save: seq}}]}}}
    - {run: Q2., session: s}
    - subscribe: "${seq}"
      until: &end {type: run_ended}
      expect:
        events:
          - {type: prompt_queued, seq: {$gt: "${seq}"}}
          - {type: run_started}
          - {type: message, message: {role: user}}
          - {type: message, message: {role: assistant}}
          - {type: run_ended, text: A2.}

- name: in mid-message the text so far comes first, and leaving does not interrupt
  replies: [{text: Half a thought, stall: model}]
  steps:
    - {stream: Q1., session: s, as: r}
    - see: {callback: {name: r, args: {type: text_delta, text: {$contains: thought}}}}
    - subscribe:
      until: {type: text_delta}
      expect: {text: Half a thought, events: [{type: reply_started}, {type: text_delta}]}
    - release: model
    - {join: r, expect: {events: {$has: [{stop_reason: done}]}}}

- name: another process sees the stored events as they come
  each: {store: [file, host]}
  options: {store: "${store}"}
  agents: {b: {process: other, options: {store: "${store}"}}}
  replies: [{text: A1., hold: model}]
  steps:
    - submit: Q1.
    - {subscribe: 0, agent: b, until: *end, as: watch}
    - see: {callback: {name: watch, args: {type: message}}}
    - release: model
    - join: watch
      expect: {events: [{type: prompt_queued}, {type: run_started}, {type: message}, {type: message}, {text: A1.}]}

- name: a consumer that stops reading stalls no run, and then misses no stored event
  options: {tools: [ls], max_turns: 200, store: memory}
  deadline: 60
  replies: [{calls: [{name: ls}, {name: ls}], times: 60}, Done., Other.]
  steps:
    - {subscribe: 0, hold: reader, until: *end, as: slow}
    - &attached {see: {wire: {from: runtime, method: session/subscribe}}}
    - {run: Q1., session: s, expect: {text: Done.}}
    - {run: Q2., session: t, expect: {text: Other.}}
    - release: reader
    - {join: slow, expect: {events: {$where: {type: message}, $is: {$len: 182}}}}

- name: a consumer that is thousands of events behind catches up from the log
  only: [wire]
  options: {tools: [ls], store: memory}
  deadline: 120
  replies:
    - times: 30
      calls: [&ls {name: ls},
        *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls,
        *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls,
        *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls, *ls]
    - Done.
  steps:
    - {subscribe: 0, hold: reader, until: *end, as: slow}
    - *attached
    - {run: Q1., session: s, expect: {text: Done.}}
    - release: reader
    - {join: slow, expect: {events: {$where: {type: message}, $is: {$len: 2312}}}}

- name: closing the session ends a subscription
  steps:
    - {subscribe: , as: watch}
    - *attached
    - close:
    - {join: watch, expect: {events: []}}

- name: a subscription does not hang on a session that another process deletes
  agents: {b: {process: other}}
  replies: [A1.]
  steps:
    - {run: Q1., session: s}
    - {subscribe: , as: watch}
    - *attached
    - {delete: , agent: b}
    - {join: watch, error: SessionNotFound}
