# The wire itself: framing, size, versions and malformed messages.

- name: line separators, NUL and astral characters keep the framing
  options: {tools: [echo]}
  tools: {echo: read}
  callbacks: {echo: "r\u2028\u2029\0\r\n\x85\U0001F600"}
  replies: [{calls: [{name: echo, input: {text: "i\u2028\0\n"}}]}, "t\u2028\u2029\0\r\n\U0001F600"]
  steps:
    - {stream: "p\u2028\u2029\0\r\n\U0001F600", expect: {text: "t\u2028\u2029\0\r\n\U0001F600"}}
    - see: {callback: {name: echo, args: {input: {text: "i\u2028\0\n"}}}}
    - requests:
        - last: {text: "p\u2028\u2029\0\r\n\U0001F600"}
        - last: {text: "r\u2028\u2029\0\r\n\x85\U0001F600"}

- name: a lone surrogate is replaced, and the session goes on
  options: {tools: [echo]}
  tools: {echo: read}
  callbacks: {echo: "c${surrogate}d"}
  replies: [{calls: [{name: echo}]}, One., Two.]
  steps:
    - {run: "a${surrogate}b", session: s, expect: {text: One.}}
    - {run: Again., session: s, expect: {text: Two.}}
    - requests: [{last: {text: {$regex: "^a\uFFFD+b$"}}}, {last: {text: {$regex: "^c\uFFFD+d$"}}}, {}]

- name: a 20 MB tool result is cut for the model, with the rest reachable
  deadline: 60
  options: {tools: [dump, read]}
  tools: {dump: read}
  callbacks: {dump: {return: {$repeat: ["The same line of one hundred bytes comes again and again, until there are twenty megabytes of them.\n", 200000]}}}
  replies: [{calls: [{name: dump}]}, Long.]
  steps:
    - {run: Dump., session: s, expect: {messages: [{}, {}, {content: [{full_output_path: {$save: path}}]}, {}]}}
    - requests: [{}, {last: {text: {$len: {$gt: 1000, $lt: 60001}, $contains: "${path}"}}}]
    - {shell: "wc -c < '${path}'", expect: {stdout: "20000000\n"}}
    - replies: [{calls: [{name: read, input: {file_path: "${path}", offset: 200000}}]}, Read.]
    - {run: Read the end., session: s}
    - see: {request: {last: {is_error: false, text: {$regex: '200000\W+The same line'}}}}

- name: a 2 MB system prompt arrives whole
  options: {tools: [], system_prompt: {$repeat: [x, 2000000]}}
  replies: [Hello.]
  steps:
    - run: Hi.
    - requests: [{system: {$len: 2000000}}]

- name: an event of an unknown type reaches the program, and the stream goes on
  replies: [Hello.]
  steps:
    - inject: {type: weather_changed, to: rain}
    - {stream: Hi., expect: {text: Hello., events: {$has: [{type: weather_changed, to: rain}, {type: run_ended}]}}}

- name: an unknown field in a known event is harmless
  replies: [Hello.]
  steps:
    - inject: {type: notice, code: later, message: From a later version., severity: 3}
    - {stream: Hi., expect: {text: Hello., events: {$has: [{type: notice, code: later}]}}}

- name: an unknown option names the nearest known one
  invalid_wire: true
  options: {max_turn: 3}
  steps:
    - {run: Hi., error: {code: ConfigError, message: {$regex: "max_turns|maxTurns"}}}

- name: a later client is answered with this version
  steps:
    - client: {method: initialize, params: {protocol_version: 7, capabilities: [weather/changed]}}
      expect: {protocol_version: 1, pid: {$gt: 0}, capabilities: {$has: [session/run]}}

- name: a malformed message gets an error, and the connection goes on
  only: [wire]
  invalid_wire: true
  each:
    - {kind: not JSON, line: "{oops", code: InvalidRequest}
    - {kind: not an object, line: "[1, 2]", code: InvalidRequest}
    - {kind: unknown method, line: {jsonrpc: "2.0", id: 900, method: session/dance, params: {}}, code: MethodNotFound}
    - {kind: missing field, line: {jsonrpc: "2.0", id: 900, method: session/usage, params: {}}, code: InvalidRequest}
    - {kind: deep nesting, line: {$repeat: ["[", 100000]}, code: {$any: [InvalidRequest, LimitExceeded]}}
  replies: [Hello.]
  steps:
    - open: {}
    - send: "${line}"
    - see: {wire: {from: runtime, error: {data: {code: "${code}"}}}}
    - {run: Hi., expect: {text: Hello.}}

- name: a stray response, a stray cancel and a blank line are ignored
  only: [wire]
  invalid_wire: true
  replies: [Hello.]
  steps:
    - open: {}
    - send: {jsonrpc: "2.0", id: 900, result: {}}
    - send: {jsonrpc: "2.0", method: request/cancel, params: {id: 900}}
    - send: ""
    - {run: Hi., expect: {text: Hello.}}
    - all: {wire: {$each: {error: null}}}

- name: a long stream is paced by acknowledgements and loses nothing
  options: {tools: [look]}
  tools: {look: read}
  replies: [{text: x, calls: [{name: look}], times: 30}, "!"]
  steps:
    - {stream: Hi., expect: {text: {$regex: "^x{30}!$"}, events: {$where: {type: message}, $is: {$len: 62}}}}
    - see: {wire: {from: client, method: event/ack}}

- name: an extension program needs no SDK, only the protocol
  only: [wire]
  options:
    extensions: [{path: "${runner}", args: [tap-extension, "${tap}", python3, "${workspace}/greet.py"], config: {greeting: Hello}}]
  files:
    greet.py: |
      import json, sys
      for request in map(json.loads, sys.stdin):
          if request.get("method") == "extension/load":
              greeting = request["params"]["config"]["greeting"]
              result = {"commands": [{"callback": "greet", "name": "greet"}]}
          elif request.get("method") == "command/expand":
              result = {"prompt": f"{greeting}, {request['params']['args']}."}
          else:
              continue
          print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
  replies: [Hi.]
  steps:
    - run: /greet world
    - requests: [{last: {text: "Hello, world."}}]
