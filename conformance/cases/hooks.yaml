# Hooks, and extensions that run in the program.

- name: a prompt hook rewrites the prompt before it is stored
  options: {hooks: {prompt: [redact]}}
  callbacks: {redact: {return: {text: "My key is [hidden].", context: It is Monday.}}}
  replies: [Noted.]
  steps:
    - run: My key is 123.
      expect: {messages: [{text: "My key is [hidden]."}, {text: It is Monday., synthetic: true}, {role: assistant}]}
    - all: {callback: [{args: {type: prompt, text: My key is 123.}}]}
    - requests: [{body: {$text: {$not: {$contains: "key is 123"}}}}]

- name: a vetoed prompt reaches no model, and the session goes on
  each: {hook: [objects, raises]}
  options: {hooks: {prompt: ["${hook}"]}}
  callbacks: {objects: [{return: {type: deny, reason: boom}}, {}], raises: [{raise: boom}, {}]}
  replies: [Hello.]
  steps:
    - {run: Bad., session: s, error: {code: HookDenied, message: {$contains: boom}}}
    - {run: Good., session: s}
    - requests: [{messages: [{text: Good.}]}]

- name: a model_request hook changes one request and not the session
  options: {system_prompt: Usual., hooks: {model_request: [change]}}
  callbacks: {change: [{return: {system: Just once.}}, {}, {return: {type: deny, reason: enough}}]}
  replies: [One., Two.]
  steps:
    - {run: A., session: s}
    - {run: B., session: s}
    - {run: C., session: s, error: {code: HookDenied, message: {$contains: enough}}}
    - requests: [{system: Just once.}, {system: Usual.}]
    - see: {callback: {args: {model: anthropic/claude-opus-5, system: Usual., messages: [{role: user}]}}}

- name: a tool_call hook that objects, raises or hangs stops the call
  each: {hook: [objects, raises, hangs]}
  options: {permission_mode: yolo, guard_timeout: 1, hooks: {tool_call: ["${hook}"]}}
  callbacks: {objects: {return: {type: deny}}, raises: {raise: boom}, hangs: {hold: never}}
  replies: [{calls: [{name: write, input: {file_path: a.txt, content: x}}]}, Sorry.]
  steps:
    - {run: Write., expect: {stop_reason: done, denials: [{tool: write}]}}
    - files: {a.txt: null}

- name: hooks see each other's rewrites, and the last is judged again
  options: {deny: ["edit(secret.txt)"], hooks: {tool_call: [first, second]}}
  callbacks:
    first: {return: {input: {file_path: b.txt, content: x}}}
    second: [{}, {return: {type: allow, input: {file_path: secret.txt, content: x}}}]
  replies: [{calls: [{name: write, input: {file_path: a.txt, content: x}}], times: 2}, Done.]
  steps:
    - {run: Write., expect: {denials: [{input: {file_path: secret.txt}}]}}
    - see: {callback: {name: second, args: {input: {file_path: b.txt}}}}
    - files: {a.txt: null, b.txt: x, secret.txt: null}

- name: a call's own hooks do not shed the agent's
  options: {hooks: {tool_call: [gate]}}
  callbacks: {gate: {return: {type: deny}}, lenient: {return: {type: allow}}}
  replies: [{calls: [{name: write, input: {file_path: a.txt, content: x}}]}, Sorry.]
  steps:
    - {run: {prompt: Write., options: {hooks: {tool_call: [lenient]}}}, expect: {denials: [{tool: write}]}}

- name: what a tool_result hook redacts or withholds is neither sent nor stored
  each: {hook: [redacts, objects, raises]}
  options: {hooks: {tool_result: ["${hook}"]}}
  callbacks: {redacts: "[redacted]", objects: {return: {type: deny}}, raises: {raise: boom}}
  files: {a.txt: hunter2}
  replies: [{calls: [{name: read, input: {file_path: a.txt}}]}, Done.]
  steps:
    - {run: Read., expect: {$text: {$not: {$contains: hunter2}}}}
    - see: {callback: {args: {tool: read, text: {$contains: hunter2}}}}
    - requests: [{}, {body: {$text: {$not: {$contains: hunter2}}}}]

- name: a stop hook keeps the run going
  options: {hooks: {stop: [check]}}
  callbacks: {check: [The tests still fail., {}]}
  replies: [Done., Really done.]
  steps:
    - {run: Fix., expect: {text: Really done.}}
    - requests: [{}, {last: {role: user, text: The tests still fail.}}]
    - all: {callback: [{args: {text: Done., continued: false}}, {args: {continued: true}}]}

- name: a stop hook that is never content meets max_turns
  options: {max_turns: 2, hooks: {stop: [check]}}
  callbacks: {check: {return: {type: deny, reason: More.}}}
  replies: [{text: Done., times: 2}]
  steps:
    - {run: Fix., error: MaxTurnsExceeded}

- name: a stop hook that fails is no success
  options: {hooks: {stop: [check]}}
  callbacks: {check: {raise: boom}}
  replies: [Done.]
  steps:
    - {run: Fix., error: {code: HookDenied, result: {text: Done.}}}

- name: a hook can end the run before a call
  options: {hooks: {tool_call: [halt]}}
  callbacks: {halt: {return: {end_run: true}}}
  replies: [{calls: [{name: write, input: {file_path: a.txt, content: x}}, {name: ls}]}, Hello.]
  steps:
    - {run: Write., session: s, expect: {stop_reason: interrupted}}
    - files: {a.txt: null}
    - {run: Hi., session: s}

- name: an extension adds tools, commands and a watcher
  options:
    tools: []
    extensions: [{tools: [{name: ping, description: Pings., input_schema: {type: object}, tier: read}], commands: {review: expand}, subscribe: watch}]
  callbacks: {ping: pong, expand: Review src for bugs.}
  replies: [{calls: [{name: ping}]}, Done., One., Two.]
  steps:
    - run: /review  src
    - see: {callback: {name: expand, args: {args: src}}}
    - see: {callback: {name: watch, args: {type: prompt_queued}}}
    - see: {callback: {name: watch, args: {type: run_ended}}}
    - run: {prompt: [/review src]}
    - run: /usr/bin is full
    - requests: [{last: {text: Review src for bugs.}}, {last: {text: pong}}, {last: {text: /review src}}, {last: {text: /usr/bin is full}}]

- name: an extension program that dies denies, and is started again for the next run
  options: {permission_mode: yolo, extensions: [{path: gate}]}
  files:
    gate:
      mode: 0o755
      text: |
        #!/usr/bin/env python3
        import json, os, sys
        for request in map(json.loads, sys.stdin):
            result = {}
            if request["method"] == "extension/load":
                result = {"hooks": [{"callback": "gate", "event": "tool_call"}]}
            elif request["params"]["event"]["input"]["file_path"] == "a.txt":
                sys.exit(1)
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
  replies:
    - calls: [{name: write, input: {file_path: a.txt, content: x}}, {name: write, input: {file_path: b.txt, content: x}}]
    - Sorry.
    - calls: [{name: write, input: {file_path: c.txt, content: x}}]
    - Done.
  agents: {bare: {}}
  steps:
    - {run: Write., session: s, expect: {denials: {$len: 2}}}
    - {run: Write., session: s, expect: {denials: []}}
    - files: {a.txt: null, b.txt: null, c.txt: x}
    - {run: Write., session: s, agent: bare, error: {code: ConfigError, message: {$contains: the extension gate}}}

- name: an extension program that cannot be loaded stops the run from starting
  each: {path: [missing, exits]}
  options: {extensions: [{path: "${path}"}]}
  files: {exits: {mode: 0o755, text: "#!/bin/sh\n"}}
  steps:
    - {run: Hi., error: {code: ConfigError, message: {$contains: "${path}"}}}
