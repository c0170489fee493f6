# The one door: receipts, the five strategies, idempotency keys and wait.

- name: a receipt comes before the reply, and wait gives the whole interval
  replies: [&first {text: A1., hold: model}, A2.]
  steps:
    - {submit: Q1., expect: {session_id: "${s}", message_id: {$save: q1}}}
    - {submit: Q2., expect: {message_id: {$save: q2}}}
    - {wait: , as: w}
    - release: model
    - join: w
      expect:
        text: A2.
        usage: {input_tokens: 20}
        messages: [{id: "${q1}"}, {text: A1.}, {id: "${q2}"}, {text: A2.}]
    - {wait: , expect: {text: A2.}}

- name: wait on a session that never ran returns at once
  steps: [{wait: , expect: {stop_reason: done, messages: []}}]

- name: a queued run has only its own messages, usage and events
  options: {session_dir: "${root}/store"}
  replies: [*first, A2.]
  steps:
    - &start {run: Q1., session: s, as: r}
    - &asked {see: {request: {}}}
    - {run: Q2., session: s, as: second}
    - &queued {shell: "until grep -q Q2 ${root}/store/${s}.jsonl; do sleep 0.01; done"}
    - release: model
    - {join: r, expect: {text: A1., messages: {$len: 2}}}
    - join: second
      expect:
        usage: {input_tokens: 10}
        messages: [{text: Q2.}, {text: A2.}]
        events: {$where: {type: run_ended}, $is: [{text: A2.}]}

- name: a steer joins after the results of the calls
  options: {tools: [slow]}
  tools: {slow: read}
  callbacks: {slow: {hold: tool, return: ok}}
  replies: [{reasoning: Hm., calls: [{name: slow}]}, Both.]
  steps:
    - *start
    - see: {callback: {name: slow}}
    - {steer: Also this., expect: {message_id: {$save: steer}}}
    - release: tool
    - {join: r, expect: {text: Both., messages: [{}, {}, {role: tool}, {id: "${steer}"}, {text: Both.}]}}

- name: a steer that misses the last boundary is still answered
  replies: [*first, A2.]
  steps:
    - submit: Q1.
    - *asked
    - steer: Q2.
    - release: model
    - {wait: , expect: {messages: [{text: Q1.}, {text: A1.}, {text: Q2.}, {text: A2.}]}}

- name: on an idle session every strategy just runs
  each: {strategy: [steer, reject, rollback, fork]}
  replies: [A1., A2.]
  steps:
    - {run: Q1., session: s}
    - {run: {prompt: Q2., strategy: "${strategy}"}, session: s, expect: {session_id: "${s}"}}
    - requests: [{}, {messages: {$len: 3}}]

- name: reject stores nothing
  replies: [*first]
  steps:
    - *start
    - *asked
    - {submit: {prompt: Q2., strategy: reject}, error: SessionBusy}
    - release: model
    - {join: r}
    - {wait: , expect: {messages: {$len: 2}}}

- name: rollback abandons the active run and goes ahead of the queue
  replies: [A0., &never {text: Never., hold: never}, Instead., Queued.]
  steps:
    - {run: Q0., session: s}
    - *start
    - {see: {request: {}}, count: 2}
    - submit: Q2.
    - {run: {prompt: Rather., strategy: rollback}, session: s, expect: {text: Instead.}}
    - {join: r, expect: {stop_reason: interrupted}}
    - wait:
    - messages:
      expect: {messages: [{text: Q0.}, {text: A0.}, {text: Rather.}, {text: Instead.}, {text: Q2.}, {text: Queued.}]}

- name: fork runs beside the active run, from before it, once for a key
  replies: [A0., *first, Beside.]
  steps:
    - {run: Q0., session: s}
    - *start
    - {see: {request: {}}, count: 2}
    - &beside
      run: {prompt: Q2., strategy: fork, idempotency_key: k}
      session: s
      expect: {text: Beside., session_id: {$not: "${s}"}}
    - *beside
    - release: model
    - {join: r, expect: {text: A1.}}
    - *beside
    - requests: [{}, {}, {messages: [{text: Q0.}, {text: A0.}, {text: Q2.}]}]
    - {sessions: , expect: {sessions: {$len: 2}}}

- name: fork runs beside another process's run, once for a key
  agents: &other {b: {process: other}}
  replies: [A0., *first, Beside.]
  steps:
    - {run: Q0., session: s}
    - *start
    - {see: {request: {}}, count: 2}
    - &elsewhere
      run: {prompt: Q2., strategy: fork, idempotency_key: k}
      agent: b
      session: s
      expect: {text: Beside., session_id: {$not: "${s}"}}
    - *elsewhere
    - release: model
    - {join: r, expect: {text: A1.}}
    - *elsewhere
    - requests: [{}, {}, {messages: [{text: Q0.}, {text: A0.}, {text: Q2.}]}]
    - {sessions: , expect: {sessions: {$len: 2}}}

- name: a repeated key gives the first receipt and result, in any process
  agents: *other
  replies: [*first]
  steps:
    - {submit: &keyed {prompt: Q1., idempotency_key: k}, expect: {message_id: {$save: q1}, seq: {$save: seq}}}
    - {submit: *keyed, expect: &same {message_id: "${q1}", seq: "${seq}"}}
    - {submit: *keyed, agent: b, expect: *same}
    - {run: *keyed, agent: b, session: s, as: r}
    - release: model
    - {join: r, expect: &result {text: A1., messages: [{id: "${q1}"}, {}]}}
    - {run: *keyed, session: s, expect: *result}

- name: two processes that send one key at once share one run
  agents: *other
  replies: [A1.]
  steps:
    - messages:
    - {messages: , agent: b}
    - {run: *keyed, session: s, as: here}
    - {run: *keyed, agent: b, session: s, as: there}
    - {join: here, expect: {text: A1.}}
    - {join: there, expect: {text: A1.}}

- name: a repeated key gives the first failure too
  replies: [{error: auth}]
  steps:
    - &fails {run: *keyed, session: s, error: {code: ProviderError, kind: auth}}
    - *fails

- name: an interrupt or a failure does not drop the queue
  replies: [*never, {error: auth}, A3.]
  steps:
    - submit: Q1.
    - *asked
    - submit: Q2.
    - submit: Q3.
    - interrupt:
    - {wait: , error: {code: ProviderError, result: {text: A3.}}}

- name: cancelling a queued run withdraws it and leaves the active one
  skip: {python-sync: a thread cannot be cancelled}
  options: {session_dir: "${root}/store"}
  replies: [*first]
  steps:
    - *start
    - *asked
    - {run: Q2., session: s, as: second}
    - *queued
    - cancel: second
    - {join: second, error: Cancelled}
    - see: {wire: {from: runtime, method: session/run, result: {stop_reason: interrupted}}}
    - release: model
    - {join: r, expect: {text: A1.}}
    - {wait: , expect: {messages: {$len: 2}}}

- name: closing keeps queued prompts for the next wait
  replies: [*never, A2.]
  steps:
    - submit: Q1.
    - *asked
    - submit: Q2.
    - close:
    - requests: [{}]
    - {wait: , expect: {text: A2.}}

- name: a second process is told that the session is busy, can read and wait, and then has its turn
  each: {store: [file, host]}
  options: {store: "${store}"}
  agents: {b: {process: other, options: {store: "${store}"}}}
  replies: [*first, A2., A3.]
  steps:
    - *start
    - *asked
    - {submit: Q2., agent: b, error: SessionBusy}
    - {delete: , agent: b, error: SessionBusy}
    - {messages: , agent: b, expect: {messages: [{text: Q1.}]}}
    - {wait: , agent: b, as: w}
    - release: model
    - {join: w, expect: {text: A1.}}
    - {run: Q2., agent: b, session: s}
    - {join: r}
    - {run: Q3., session: s}
    - same_prefix: [0, 1, 2]

- name: whoever has seen a run end can have the session, though its writer is slow to let go
  options: {store: host}
  agents: {b: {process: other, options: {store: host}}}
  callbacks: {store/lease: [{when: {ttl: 0}, hold: unlock}]}
  replies: [A1., A2.]
  steps:
    - *start
    - see: {callback: {name: store/lease, args: {ttl: 0}}}
    - {wait: , agent: b, expect: {text: A1.}}
    - {run: Q2., agent: b, session: s, as: second}
    - see: {wire: {from: client, method: store/lease, result: {held: false}}}
    - release: unlock
    - {join: second, expect: {text: A2.}}
    - {join: r}
