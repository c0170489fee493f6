# MCP servers.

- name: a server's tools need approval, unless its hints are trusted
  options: {tools: [], mcp_servers: {small: &small {command: python3, args: ["${fixtures}/mcp_server.py"]}}}
  agents:
    b: {options: {mcp_servers: {small: {command: python3, args: ["${fixtures}/mcp_server.py"], trust_read_only_hints: true}}}}
  replies: [&echo {calls: [{name: mcp__small__echo, input: {text: hi}}]}, No., *echo, Yes.]
  steps:
    - {run: Echo., expect: {denials: [{tool: mcp__small__echo}], events: {$has: [{type: notice, code: tool_never_approved}]}}}
    - {run: Echo., agent: b, expect: {denials: [], messages: [{}, {}, {text: hi}, {}]}}

- name: a slow server is waited for
  options: {tools: [], mcp_servers: {small: {command: python3, args: ["${fixtures}/mcp_server.py", "${workspace}/go"]}}}
  replies: [Hello.]
  steps:
    - {run: Hi., as: r}
    - running: mcp_server.py
    - write: {go: ""}
    - join: r
    - requests: [{tools: [mcp__small__die, mcp__small__echo]}]

- name: a server that cannot start is reported, and its rules are no mistake
  options: {allow: [mcp__broken__echo], mcp_servers: {broken: {command: no-such-program}}}
  replies: [Hello.]
  steps:
    - {run: Hi., session: s, expect: {events: {$has: [{type: notice, code: mcp_failed, message: {$contains: no-such-program}}]}}}
    - {client: {method: mcp/status}, session: s, expect: {servers: [{name: broken, state: failed}]}}

- name: a server that dies keeps its tools and is started again
  options: {allow: [mcp__small], mcp_servers: {small: *small}}
  replies: [{calls: [{name: mcp__small__die}]}, *echo, Done.]
  steps:
    - {run: Go., expect: {messages: [{}, {}, {content: [{is_error: true}]}, {}, {text: hi}, {}]}}
    - same_prefix: [0, 2]

- name: a server's prompt is a command
  options: {mcp_servers: {small: *small}}
  replies: [Hello.]
  steps:
    - run: /mcp__small__greet the team
    - requests: [{last: {text: Greet the team.}}]

- name: a server dies with a program that is killed
  options: {mcp_servers: {small: *small}}
  replies: [Hello.]
  steps:
    - run: Hi.
    - running: mcp_server.py
    - kill: driver
    - gone: mcp_server.py

- name: an added server is connected now, and saved for later agents
  options: {tools: []}
  agents: {b: {process: p2, options: {tools: []}}}
  replies: [{text: Hello., times: 2}]
  steps:
    - {add_mcp_server: {name: small, server: *small}, expect: {state: connected, tools: {$len: 2}}}
    - {run: Hi., session: s}
    - {run: Hi., agent: b}
    - requests: {$each: {tools: {$len: 2}}}

- name: a server that is only saved is not started, and its file is private
  steps:
    - persist_mcp_server: {name: x, server: {command: touch, args: [started]}}
      expect: {path: "${home}/.config/snaffle/mcp.json"}
    - files: {started: null, ~/.config/snaffle/mcp.json: {mode: 0o600, text: {$json: {mcpServers: {x: {command: touch}}}}}}

- name: a server that does not start is not added or saved
  steps:
    - {add_mcp_server: {name: x, server: {command: no-such-program}}, error: ConfigError}
    - files: {~/.config/snaffle/mcp.json: null}
