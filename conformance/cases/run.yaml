# The loop: prompts, replies, results, sessions and limits.

- name: a run gives its text, messages, events and usage
  replies: [{text: Hello there., usage: {input: 12, output: 3}}]
  steps:
    - run: Hi.
      expect:
        stop_reason: done
        text: Hello there.
        session_id: {$present: true}
        usage: {input_tokens: 12, output_tokens: 3, cache_read_tokens: 0, cache_write_tokens: 0}
        denials: []
        messages: [{role: user, text: Hi.}, {role: assistant, text: Hello there., model: claude-opus-5}]
        events: {$has: [{type: run_started}, {type: reply_started}, {type: text_delta}, {type: run_ended}]}
    - requests: [{model: claude-opus-5, messages: [{role: user, text: Hi.}]}]

- name: a result holds the same stored events as its stream, from the receipt on
  replies: [One., Two.]
  steps:
    - stream: Hi.
      expect:
        events: &stored
          $where: {seq: {$present: true}}
          $is: [{type: prompt_queued}, {type: run_started}, {type: message}, {type: message}, {type: run_ended}]
    - {run: Hi., expect: {events: *stored}}

- name: a mistyped model is answered with the nearest one
  options: {model: cluade-opus-5}
  steps:
    - {run: Hi., error: {code: ConfigError, message: {$contains: "`claude-opus-5`?"}}}

- name: each run of an agent is a new session
  replies: [One., Two.]
  steps:
    - {run: First., expect: {session_id: {$save: first}}}
    - {run: Second., expect: {session_id: {$not: "${first}"}}}
    - requests: [{}, {messages: [{text: Second.}]}]

- name: a session remembers, and a result holds only its own run
  replies: [One., Two., Three.]
  steps:
    - {run: First., session: s}
    - {run: Second., session: s, expect: {usage: {input_tokens: 10}, messages: [{text: Second.}, {text: Two.}]}}
    - run: {prompt: Third., session_id: "${s}"}
    - requests: [{}, {}, {messages: [{text: First.}, {text: One.}, {text: Second.}, {text: Two.}, {text: Third.}]}]
    - same_prefix: [0, 1, 2]
    - {messages: , expect: {messages: {$len: 6}}}
    - {usage: , expect: {input_tokens: 30, output_tokens: 15}}

- name: a session goes on in another process
  agents: {b: {process: other}}
  replies: [{reasoning: Hm., text: One.}, Two.]
  steps:
    - {run: First., expect: {session_id: {$save: id}}}
    - close_agent:
    - {open: "${id}", agent: b, expect: {path: {$regex: '\.jsonl$'}}}
    - {run: Second., agent: b, session: id}
    - requests: [{}, {messages: [{text: First.}, {text: One., reasoning: [Hm.]}, {text: Second.}]}]
    - same_prefix: [0, 1]

- name: a session that does not exist is not made by opening it
  steps:
    - {open: missing, error: {code: SessionNotFound, message: {$contains: missing}}}
    - {run: {prompt: Hi., session_id: missing}, error: SessionNotFound}

- name: a stream gives deltas that know their block
  options: {tools: [add]}
  tools: {add: read}
  callbacks: {add: "3"}
  replies: [{reasoning: Sum them., text: "Adding. ", calls: [{name: add, id: c1, input: {a: 1}}]}, Three.]
  steps:
    - stream: Add.
      expect:
        text: Adding. Three.
        events:
          $has:
            - {type: reply_started, model: anthropic/claude-opus-5}
            - {type: reasoning_delta, block: 0}
            - {type: text_delta, block: 1}
            - {type: tool_input_delta, block: 2, call_id: c1, name: add}
            - {type: message, seq: {$gt: 0}, message: {role: assistant, finish: tool_use}}
            - {type: tool_started, call_id: c1, input: {a: 1}}
            - {type: message, message: {role: tool, text: "3"}}
            - {type: run_ended, stop_reason: done, text: Three.}

- name: text is delivered while the reply is still streaming
  replies: [{text: So far., stall: end}]
  steps:
    - {stream: Hi., as: r}
    - see: {callback: {name: r, args: {type: text_delta}}}
    - release: end
    - {join: r, expect: {text: So far.}}

- name: on_notification sees the events of a run
  replies: [Hello.]
  steps:
    - run: {prompt: Hi., on_notification: watch}
    - all: {callback: {$has: [{name: watch, args: {type: run_started}}, {name: watch, args: {type: run_ended}}]}}

- name: options given to one call do not outlast it
  options: {tools: [], system_prompt: Be brief.}
  replies: [One., Two.]
  steps:
    - {run: {prompt: First., options: {system_prompt: Be long., max_tokens: 2000}}, session: s}
    - {run: Second., session: s}
    - requests: [{system: Be long., body: {max_tokens: 2000}}, {system: Be brief., body: {max_tokens: {$gt: 2000}}}]

- name: with_options shares the runtime and leaves the original alone
  options: {tools: [], system_prompt: Be brief.}
  agents: {b: {from: a, options: {append_system_prompt: In French.}}}
  replies: [Un., One.]
  steps:
    - {run: Hi., agent: b}
    - run: Hi.
    - requests: [{system: {$contains: [Be brief., In French.]}}, {system: Be brief.}]
    - all: {wire: {$where: {from: client, method: initialize}, $is: {$len: 1}}}

- name: max_turns ends the run with its result, and the session goes on
  options: {tools: [add], max_turns: 2}
  tools: {add: read}
  callbacks: {add: "3"}
  replies: [{calls: [{name: add}], times: 2}, Done.]
  steps:
    - run: Loop.
      session: s
      error: {code: MaxTurnsExceeded, result: {stop_reason: max_turns, usage: {input_tokens: 20}}}
    - requests: {$len: 2}
    - {run: Stop., session: s, expect: {text: Done.}}

- name: a stream raises what a run would
  replies: [{error: auth}]
  steps:
    - stream: Hi.
      error: {code: ProviderError, kind: auth, events: {$has: [{type: run_ended, stop_reason: error}]}}

- name: a held session does not hold up another
  replies: [{when: Slow, text: Late., hold: slow}, {when: Quick, text: Early.}]
  steps:
    - {run: Slow., as: slow}
    - see: {request: {}}
    - {run: Quick., expect: {text: Early.}}
    - release: slow
    - {join: slow, expect: {text: Late.}}

- name: a reader that stalls does not hold up another session
  options: {tools: [add]}
  tools: {add: read}
  callbacks: {add: "3"}
  replies: [{when: Slow, text: x, calls: [{name: add}], times: 8}, {when: Slow, text: "!"}, {when: Quick, text: Early.}]
  steps:
    - {stream: Slow., as: slow, hold: reader}
    - see: {callback: {name: slow}}
    - {run: Quick., expect: {text: Early.}}
    - release: reader
    - {join: slow, expect: {text: "xxxxxxxx!"}}

- name: a submit gives a receipt before the model answers
  replies: [{text: Hello., hold: model}]
  steps:
    - {submit: Hi., expect: {message_id: {$save: id}, seq: {$gt: 0}}}
    - {wait: , as: w}
    - release: model
    - {join: w, expect: {text: Hello., messages: [{id: "${id}"}, {}]}}

- name: a prompt holds text, images and files
  files: {notes.txt: Buy milk.}
  replies: [Seen.]
  steps:
    - run:
        - Look.
        - type: image
          media_type: image/png
          data: iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==
        - {type: file, path: notes.txt}
    - requests: [{messages: [{text: {$contains: [Look., Buy milk.]}, media: [image/png]}]}]

- name: an empty prompt is refused before any request
  steps:
    - {run: "", error: {code: {$any: [ConfigError, InvalidRequest]}}}
    - requests: []

- name: an empty reply does not spoil the history
  replies: [{}, Hello.]
  steps:
    - {run: Hi., session: s, expect: {stop_reason: done, text: ""}}
    - {run: Again., session: s, expect: {text: Hello.}}

- name: the scripted model needs no key and makes no request
  env: {ANTHROPIC_API_KEY: null}
  files: {notes.txt: Buy milk.}
  options:
    script:
      - tool_calls: [{name: read, input: {file_path: notes.txt}}]
      - {text: Milk., expect: {contains: [Buy milk.]}}
      - Again.
  steps:
    - {run: Read it., expect: {text: Milk.}}
    - {run: More., expect: {text: Again.}}
    - {run: Too many., error: {code: ProviderError, kind: invalid_request}}
    - requests: []

- name: a method is reachable through the generated client
  steps:
    - {client: {method: session/update, params: {title: Groceries}}, session: s, expect: {id: "${s}", title: Groceries}}
    - {client: {method: session/usage, params: {session_id: missing}}, error: SessionNotFound}
