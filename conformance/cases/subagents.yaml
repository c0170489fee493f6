# Subagents.

- name: a subagent has its own prompt, model and tools, and never replaces the root's answer
  options:
    agents: {critic: {description: Finds bugs., prompt: You criticise., model: gpt-5.6-terra, tools: [read]}}
  replies:
    - calls: [{name: task, id: c1, input: {subagent_type: critic, prompt: Look at it.}}]
    - No bugs.
    - All is well.
  steps:
    - run: Check.
      session: s
      expect:
        text: All is well.
        usage: {input_tokens: 30, output_tokens: 15}
        events: {$each: {session_id: "${s}"}}
        notifications:
          $has:
            - {type: tool_started, session_id: "${s}"}
            - {type: run_ended, text: No bugs., ancestry: [{session_id: "${s}", call_id: c1, agent: critic}]}
            - {type: run_ended, session_id: "${s}"}
    - requests:
        - {body: {$text: {$contains: Finds bugs.}}}
        - {model: gpt-5.6-terra, system: You criticise., tools: [read], messages: [{text: Look at it.}]}
        - {last: {role: tool, text: No bugs.}}
    - {usage: null, expect: {by_model: {openai/gpt-5.6-terra: {input_tokens: 10}, anthropic/claude-opus-5: {input_tokens: 20}}}}
    - {sessions: null, expect: {sessions: [{id: "${s}"}]}}

- name: subagents of one reply run at once, and answer in order
  replies:
    - calls: [{name: task, input: {prompt: Job one.}}, {name: task, input: {prompt: Job two.}}]
    - {when: Job one., text: First., hold: slow}
    - {when: Job two., text: Second.}
    - {when: Split., text: Both.}
  steps:
    - {run: Split., as: r}
    - {see: {request: {last: {text: Job one.}}}}
    - {see: {request: {last: {text: Job two.}}}}
    - release: slow
    - {join: r, expect: {messages: [{}, {}, {text: First.}, {text: Second.}, {text: Both.}]}}

- name: nesting stops at three
  replies: [{calls: [{name: task, input: {prompt: Deeper.}}], times: 3}, {text: Up., times: 4}]
  options: {tools: [task], max_tokens: 123}
  steps:
    - {run: Go., expect: {notifications: {$has: [{type: run_ended, ancestry: {$len: 3}}]}}}
    - requests: [{tools: [task]}, {tools: [task]}, {tools: [task]}, {tools: [], body: {max_tokens: 123}}, {}, {}, {}]

- name: a definition cannot give a subagent a tool that its parent lacks
  options: {tools: [read], agents: {coder: {description: Codes., tools: [read, bash, write]}}}
  replies:
    - calls: [{name: task, input: {subagent_type: coder, prompt: Write.}}]
    - calls: [{name: write, input: {file_path: a.txt, content: x}}]
    - {text: No., times: 2}
  steps:
    - run: Go.
    - requests: [{}, {tools: [read]}, {last: {is_error: true}}, {}]
    - files: {a.txt: null}

- name: a hook, a rule or a mode applies to a subagent's call too
  each: {guard: [{hooks: {tool_call: [gate]}}, {deny: [write]}, {permission_mode: ask}, {on_permission: gate}]}
  callbacks: {gate: [{when: {tool: write, ancestry: {$len: 1}}, return: {type: deny}}, {}]}
  replies:
    - calls: [{name: task, input: {prompt: Write.}}]
    - calls: [{name: write, input: {file_path: a.txt, content: x}}]
    - {text: No., times: 2}
  steps:
    - {run: {prompt: Go., options: "${guard}"}, expect: {denials: [{tool: write}]}}
    - files: {a.txt: null}

- name: a subagent that spends the last of the budget stops the whole tree, once
  options: {max_budget_usd: 0.5}
  replies:
    - calls: [{name: task, input: {prompt: Job one.}}, {name: task, input: {prompt: Job two.}}]
    - {when: Job one., hold: never}
    - {when: Job two., hold: spend, calls: [{name: ls}], usage: {input: 1000000}}
  steps:
    - {run: Go., session: s, as: r}
    - see: {request: {last: {text: Job one.}}}
    - release: spend
    - {join: r, error: {code: BudgetExceeded, result: {stop_reason: budget, usage: {cost_usd: {$gt: 0.5}}}}}
    - requests: {$len: 3}

- name: an interrupt reaches a subagent's command
  each: {background: [false, true]}
  options: {permission_mode: yolo}
  replies:
    - {calls: [{name: task, input: {prompt: Sleep now., run_in_background: "${background}"}}]}
    - {when: Sleep now., calls: [{name: bash, input: {command: sleep 611}}]}
    - {when: {last: {text: {$contains: background}}}, text: Waiting., times: 0}
  unused_replies: true
  steps:
    - {run: Go., session: s, as: r}
    - running: sleep 611
    - interrupt:
    - {join: r, expect: {stop_reason: interrupted}}
    - gone: sleep 611

- name: a run lasts until its background subagent has reported
  replies:
    - calls: [{name: task, input: {prompt: Slow job., run_in_background: true}}]
    - {when: {last: {text: Slow job.}}, text: The answer is 7., hold: slow}
    - {when: {last: {role: tool}}, text: Waiting.}
    - {when: {last: {text: {$contains: The answer is 7.}}}, text: It is 7.}
  steps:
    - {stream: Go., as: r}
    - see: {callback: {name: r, args: {type: text_delta, text: Waiting.}}}
    - release: slow
    - {join: r, expect: {events: {$where: {type: run_ended}, $is: [{text: It is 7.}]}}}

- name: a subagent's failure is its parent's error result
  replies: [{calls: [{name: task, input: {prompt: Try.}}]}, {error: invalid_request}, It failed.]
  steps:
    - {run: Go., expect: {stop_reason: done, messages: [{}, {}, {content: [{is_error: true}]}, {}]}}

- name: a call parked in a subagent is resolved on the root, in another process
  options: {on_permission: gate}
  agents: {b: {process: p2}}
  callbacks: {gate: {return: {type: park}}}
  replies:
    - calls: [{name: task, input: {prompt: Write.}}]
    - calls: [{name: write, id: w1, input: {file_path: a.txt, content: x}}]
    - Written.
    - All done.
  steps:
    - {run: Go., session: s, expect: {stop_reason: parked}}
    - {pending: null, agent: b, expect: {requests: [{id: w1, tool: write, ancestry: {$len: 1}}]}}
    - {resolve: {id: w1, decision: {type: allow}}, agent: b, expect: {text: All done.}}
    - files: {a.txt: x}
    - {usage: null, expect: {input_tokens: 40}}

- name: after a crash a subagent goes on from its last step
  options: {permission_mode: yolo}
  replies:
    - calls: [{name: task, input: {prompt: Count.}}]
    - calls: [{name: bash, input: {command: echo once >> count}}]
    - {hold: never}
  steps:
    - {run: Go., session: s, as: r}
    - {see: {request: {}}, count: 3}
    - kill: runtime
    # Until the client has noticed, a new call could still go to the dead runtime.
    - {join: r, error: RuntimeExited}
    - replies: [Counted., All done.]
    - {wait: null, expect: {text: All done.}}
    - files: {count: "once\n"}

- name: a rollback undoes a subagent's changes, and a delete takes its session
  options: {session_dir: "${root}/store"}
  replies:
    - calls: [{name: task, input: {prompt: Write.}}]
    - calls: [{name: write, input: {file_path: a.txt, content: x}}]
    - {text: Done., times: 2}
  steps:
    - {run: Go., session: s, expect: {messages: [{id: {$save: first}}, {}, {}, {}]}}
    - rollback: {to: "${first}", files: true}
    - files: {a.txt: null}
    - delete:
    - {shell: "ls ${root}/store", expect: {stdout: {$not: {$contains: .jsonl}}}}
