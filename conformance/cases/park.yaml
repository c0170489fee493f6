# An approval can wait for days, with no process, and its call then runs exactly once.

- name: another process resolves it once, however often it is asked
  each: {store: [file, host]}
  options: {store: "${store}", tools: [pay], on_permission: gate}
  agents: {b: {process: other, options: {store: "${store}", tools: [pay], on_permission: gate}}}
  tools: &tools {pay: write, look: read}
  callbacks: &parks {gate: {return: {type: park}}, pay: paid}
  replies: [&pay {reasoning: Hm., calls: [{name: pay, id: c1, input: {sum: 5}}]}, Paid.]
  steps:
    - &park {run: Pay., session: s, expect: {stop_reason: parked, events: {$has: [{type: tool_parked}]}}}
    - close_agent:
    - gone: snaffle serve
    - {pending: , agent: b, expect: {requests: [{id: c1, tool: pay, input: {sum: 5}, tier: write}]}}
    - &elsewhere {resolve: &allow {id: c1, decision: {type: allow}}, agent: b, expect: &paid {stop_reason: done, text: Paid.}}
    - *elsewhere
    - {resolve: &deny {id: c1, decision: {type: deny, reason: too much}}, agent: b, expect: *paid}
    - {pending: , agent: b, expect: {requests: []}}
    - &once {all: {callback: {$where: {name: pay}, $is: [{args: {call_id: c1}}]}}}
    - same_prefix: [0, 1]

- name: answers that race run it once, and all get its result
  options: &options {tools: [pay, look], on_permission: gate}
  agents: &other {b: {process: other, options: *options}}
  tools: *tools
  callbacks: *parks
  replies: [*pay, Paid.]
  steps:
    - *park
    - {pending: , agent: b}
    - {resolve: *allow, as: one}
    - {resolve: *allow, agent: b, as: two}
    - {resolve: *allow, as: three}
    - {join: one, expect: *paid}
    - {join: two, expect: *paid}
    - {join: three, expect: *paid}
    - *once

- name: a denial reaches the model
  options: *options
  tools: *tools
  callbacks: *parks
  replies: [*pay, Unpaid.]
  steps:
    - *park
    - {resolve: {id: c9, decision: {type: allow}}, error: {message: {$contains: c9}}}
    - {resolve: *deny, expect: {denials: [{tool: pay, reason: too much}]}}
    - requests: [{}, {last: {is_error: true, text: {$contains: too much}}}]
    - &never {all: {callback: {$each: {name: {$not: pay}}}}}

- name: later calls of the reply and new prompts wait in order
  options: *options
  agents: *other
  tools: *tools
  callbacks: *parks
  replies:
    - &three {calls: [{name: look, id: c0}, {name: pay, id: c1}, {name: pay, id: c2}, {name: look, id: c3}]}
    - Paid.
    - A2.
    - A3.
  steps:
    - *park
    - submit: Q2.
    - {run: Q3., session: s, expect: {stop_reason: parked, messages: []}}
    - {submit: {prompt: Q4., strategy: reject}, error: SessionBusy}
    - {wait: , expect: {stop_reason: parked}}
    - {resolve: *allow, agent: b, expect: {stop_reason: parked}}
    - {resolve: {id: c2, decision: {type: allow}}, agent: b, expect: *paid}
    - {wait: , agent: b, expect: {text: A3.}}
    - all: {callback: {$where: {name: {$not: gate}}, $is: [{args: {call_id: c0}}, {args: {call_id: c1}}, {args: {call_id: c2}}, {args: {call_id: c3}}]}}
    - requests: [{}, {last: {role: tool}}, {last: {text: Q2.}}, {last: {text: Q3.}}]

- name: a steer denies the parked call, and a late approval does not run it
  options: *options
  tools: *tools
  callbacks: *parks
  replies: [*pay, As you say.]
  steps:
    - *park
    - steer: Do not pay.
    - {wait: , expect: {text: As you say., denials: [{tool: pay}]}}
    - {resolve: *allow, expect: {text: As you say.}}
    - requests: [{}, {messages: [{}, {}, {is_error: true}, {text: Do not pay.}]}]
    - *never

- name: an interrupt drops the parked call, and the prompts behind it run
  options: *options
  tools: *tools
  callbacks: *parks
  replies: [*pay, A2.]
  steps:
    - *park
    - submit: Q2.
    - {interrupt: , expect: {interrupted: true}}
    - {subscribe: 0, until: {type: run_ended, text: A2.}}
    - &gone {resolve: *allow, error: {message: {$contains: no parked call}}}
    - *never

- name: the rollback strategy drops the parked call
  options: *options
  tools: *tools
  callbacks: *parks
  replies: [*pay, Instead.]
  steps:
    - *park
    - {run: {prompt: Rather., strategy: rollback}, session: s, expect: {text: Instead.}}
    - *gone
    - requests: [{}, {messages: [{text: Rather.}]}]

- name: a fork cannot approve its origin's call
  options: *options
  tools: *tools
  callbacks: *parks
  replies: [*pay]
  steps:
    - *park
    - {fork: , expect: {id: {$save: f}}}
    - {pending: , session: f, expect: {requests: []}}
    - {resolve: *allow, session: f, error: {message: {$contains: no parked call}}}

- name: a crash in the approved call does not run it again
  options: *options
  agents: *other
  tools: *tools
  callbacks: {gate: {return: {type: park}}, pay: {hold: never}}
  replies: [*pay, Checked.]
  steps:
    - *park
    - {resolve: *allow, as: r}
    - see: {callback: {name: pay}}
    - kill: runtime
    - {join: r, error: RuntimeExited}
    - {resolve: *allow, agent: b, expect: {text: Checked.}}
    - requests: [{}, {last: {text: {$contains: outcome unknown}}}]
    - *once

- name: an approver without the guard parks the next call instead of running it
  options: {on_permission: gate}
  agents: &bare {b: {process: other}}
  callbacks: *parks
  replies:
    - &write {calls: [{name: write, id: c1, input: {file_path: one.txt, content: x}}]}
    - calls: [{name: write, id: c2, input: {file_path: two.txt, content: x}}]
  steps:
    - *park
    - {resolve: *allow, agent: b, expect: {stop_reason: parked}}
    - files: {one.txt: x, two.txt: null}
    - {pending: , expect: {requests: [{id: c2}]}}

- name: an approver without the tool is refused, and the call stays parked
  options: *options
  agents: *bare
  tools: *tools
  callbacks: *parks
  replies: [*pay, Paid.]
  steps:
    - *park
    - {resolve: *allow, agent: b, error: {code: ConfigError, message: {$contains: pay}}}
    - {resolve: *allow, expect: *paid}

- name: an approval's own input is judged again
  options: {on_permission: gate}
  callbacks: *parks
  replies: [*write, Done.]
  steps:
    - *park
    - resolve: {id: c1, decision: {type: allow, input: {file_path: ../outside.txt, content: x}}}
      expect: {denials: [{tool: write}]}
    - files: {one.txt: null, ../outside.txt: null}

- name: a later prompt's rights do not reach the parked run
  options: {on_permission: gate, permission_mode: ask, deny: [write(two.txt)]}
  agents: {b: {process: other, options: {on_permission: gate, permission_mode: yolo, deny: []}}, c: {process: other, options: {on_permission: gate}}}
  callbacks: {gate: [{return: {type: park}}, {}]}
  replies:
    - *write
    - calls:
        - {name: write, input: {file_path: two.txt, content: x}}
        - {name: write, input: {file_path: ../outside.txt, content: x}}
    - Denied.
    - A2.
  steps:
    - *park
    - {submit: Q2., agent: b}
    - {resolve: *allow, agent: c, expect: {denials: {$len: 2}}}
    - {wait: , agent: c, expect: {text: A2.}}

- name: a run that was parked with options of its own goes on with them
  options: *options
  tools: *tools
  callbacks: *parks
  replies: [*pay, Paid.]
  steps:
    - {run: {prompt: Pay., options: {model: gpt-5.6-terra, api_key: own-key}}, session: s}
    - {resolve: *allow, expect: *paid}
    - requests: {$each: {model: gpt-5.6-terra, headers: {authorization: Bearer own-key}}}
