# Tools that run in the program.

- name: a tool gets its input and context, and the model its result
  options: {tools: [add], metadata: {tenant: t1}}
  tools:
    add: &add
      description: Adds two numbers.
      input_schema: {type: object, properties: {a: {type: integer}, b: {type: integer}}, required: [a, b]}
  callbacks: {add: "42"}
  replies: [{calls: [{name: add, id: c1, input: {a: 17, b: 25}}]}, It is 42.]
  steps:
    - {run: Add them., session: s, expect: {text: It is 42.}}
    - all: {callback: [{args: {input: {$exact: {a: 17, b: 25}}, session_id: "${s}", call_id: c1, metadata: {tenant: t1}}}]}
    - requests:
        - {tools: [add], body: {tools: [{description: Adds two numbers., input_schema: {required: [a, b]}}]}}
        - last: {role: tool, call_id: c1, text: "42", is_error: false}

- name: an agent with only its own tools has no coding prompt or rules
  options: {tools: [add]}
  tools: {add: read}
  files: {AGENTS.md: Always use tabs.}
  replies: [Hello.]
  steps:
    - run: Hi.
    - requests: [{system: ""}]

- name: no tools is not all tools
  options: {tools: []}
  replies: [Hello.]
  steps:
    - run: Hi.
    - requests: [{tools: []}]

- name: a value is JSON text to the model and typed to the program, with its keys untouched
  options: {tools: [find_user]}
  tools: {find_user: read}
  callbacks: {find_user: {return: {value: &value {user_name: u1, lastSeen: [1, 2.5], note: null}}}}
  replies: [{calls: [{name: find_user, input: &input {user_id: 1, inTeam: {max_turns: 2}}}]}, Found.]
  steps:
    - {run: Find., expect: {messages: [{}, {content: [{input: *input}]}, {content: [{value: {$exact: *value}}]}, {}]}}
    - all: {callback: [{args: {input: {$exact: *input}}}]}
    - requests: [{}, {last: {text: {$json: {$exact: *value}}}}]

- name: a failure, raised or returned, goes to the model, and the run goes on
  options: {tools: [save]}
  tools: {save: read}
  callbacks:
    save: [{raise: the disk is full}, {return: {content: [{type: text, text: still full}], is_error: true}}]
  replies: [{calls: [{name: save}], times: 2}, Sorry.]
  steps:
    - {run: Save., expect: {stop_reason: done}}
    - requests: [{}, {last: {is_error: true, text: {$contains: the disk is full}}}, {last: {is_error: true, text: still full}}]

- name: a tool that returns nothing still gives an acceptable result
  options: {tools: [ping]}
  tools: {ping: read}
  replies: [{calls: [{name: ping}]}, Done.]
  steps:
    - run: Ping.
    - requests: [{}, {last: {role: tool, is_error: false}}]

- name: a bad call goes back to the model and never reaches the tool
  each:
    - {fault: wrong type, call: {name: add, input: {a: one, b: 2}}, says: integer}
    - {fault: not JSON, call: {name: add, raw: "{a: 1"}, says: JSON}
    - {fault: unknown tool, call: {name: addd}, says: addd}
  options: {tools: [add]}
  tools: {add: *add}
  replies: [{calls: ["${call}"]}, Sorry.]
  steps:
    - run: Add.
    - requests: [{}, {last: {is_error: true, text: {$contains: "${says}"}}}]
    - all: {callback: []}

- name: reads of one reply run together, and their results keep the order of the calls
  options: {tools: [first, second]}
  tools: {first: read, second: read}
  callbacks: {first: {hold: first, return: "1"}, second: "2"}
  replies: [{calls: [{name: first}, {name: second}]}, Done.]
  steps:
    - {run: Go., as: r}
    - see: {callback: {name: first}}
    - see: {wire: {from: client, method: tool/call}}
    - release: first
    - join: r
    - requests: [{}, {messages: [{}, {}, {text: "1"}, {text: "2"}]}]

- name: writes of one reply run one after the other
  options: {tools: [save], allow: [save]}
  tools: {save: write}
  callbacks: {save: {do: [{shell: "true"}], return: saved}}
  replies: [{calls: [{name: save, input: {n: 1}}, {name: save, input: {n: 2}}]}, Done.]
  steps:
    - run: Go.
    - all:
        wire:
          $where: {method: tool/call}
          $is: [{params: {input: {n: 1}}}, {from: client}, {params: {input: {n: 2}}}, {from: client}]

- name: a tool may use the agent that called it
  options: {tools: [ask]}
  tools: {ask: read}
  callbacks:
    ask:
      do:
        - {messages: , expect: {messages: [{text: Outer.}, {role: assistant}]}}
        - {run: Inner., expect: {text: {$save: inner}}}
      return: "${inner}"
  replies: [{calls: [{name: ask}]}, From inside., Done.]
  steps:
    - {run: Outer., session: s, expect: {text: Done.}}
    - requests: [{}, {last: {text: Inner.}}, {last: {role: tool, text: From inside.}}]

- name: a tool that overruns its time is cancelled
  options: {tools: [slow], tool_timeout: 0.3}
  tools: {slow: read}
  callbacks: {slow: {hold: never}}
  replies: [{calls: [{name: slow}]}, Sorry.]
  steps:
    - run: Go.
    - requests: [{}, {last: {is_error: true, text: {$contains: tool_timeout}}}]
    - see: {wire: {from: runtime, method: request/cancel}}

- name: tools given to one call replace the agent's
  options: {tools: [add]}
  tools: {add: read, sub: read}
  callbacks: {sub: "1"}
  replies: [{calls: [{name: sub}]}, Done.]
  steps:
    - run: {prompt: Go., options: {tools: [sub]}}
    - requests: [{tools: [sub]}, {last: {text: "1"}}]

- name: an unknown built-in tool is a ConfigError
  options: {tools: [reed]}
  steps:
    - {run: Hi., error: {code: ConfigError, message: {$contains: [reed, read]}}}

- name: two tools of one name are a ConfigError
  options: {tools: [add, add]}
  tools: {add: read}
  steps:
    - {run: Hi., error: {code: ConfigError, message: {$contains: add}}}
