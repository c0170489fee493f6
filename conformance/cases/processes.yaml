# No call hangs, and no process outlives its owner.
# Commands compute their 600, so that only `sleep` itself has it in its command line.

- name: the whole tree dies with a host that is killed
  each: {mode: [yolo, auto]}
  options: {permission_mode: "${mode}", allow: [bash]}
  replies: [&tree {calls: [{name: bash, input: {command: "setsid sleep $((500 + 101)) & sleep $((500 + 100))"}}]}]
  steps:
    - {run: Sleep., as: r}
    - running: sleep 600
    - running: sleep 601
    - kill: driver
    - gone: sleep 60
    - gone: snaffle serve

- name: an MCP server that ignores its closed input dies with the host
  options:
    mcp_servers: {deaf: {command: sh, args: [-c, "exec sleep $((500 + 102))"]}}
  steps:
    - {run: Hi., as: r}
    - running: sleep 602
    - kill: driver
    - gone: sleep 602

- name: when the runtime is killed its commands die, waiting calls fail, and the next call starts anew
  options: {permission_mode: yolo}
  replies: [*tree, Back.]
  steps:
    - {run: Sleep., session: s, as: r}
    - running: sleep 600
    - running: sleep 601
    - kill: runtime
    - {join: r, error: RuntimeExited}
    - gone: sleep 60
    - {run: Hi., expect: {text: Back.}}

- name: a stream fails when the runtime is killed
  replies: [{text: Half a, stall: never}]
  steps:
    - {stream: Hi., as: r}
    - see: {callback: {name: r, args: {type: text_delta}}}
    - kill: runtime
    - {join: r, error: RuntimeExited}

- name: closing the agent from elsewhere ends its run and its commands
  options: {permission_mode: yolo}
  replies: [*tree]
  steps:
    - {run: Sleep., as: r}
    - running: sleep 600
    - running: sleep 601
    - close_agent:
    - gone: sleep 60
    - gone: snaffle serve
    - {join: r, expect: {stop_reason: interrupted}}
    - close_agent:
    - {run: Again., error: RuntimeExited}

- name: closing the agent does not wait for a tool that never returns
  options: {tools: [slow]}
  tools: {slow: read}
  callbacks: {slow: {hold: never}}
  replies: [{calls: [{name: slow}]}]
  steps:
    - {run: Go., as: r}
    - see: {callback: {name: slow}}
    - close_agent:
    - {join: r, expect: {stop_reason: interrupted}}

- name: a background child that holds stdout does not hold the call
  options: {permission_mode: yolo}
  replies: [{calls: [{name: bash, input: {command: "sleep 600 & echo started"}}]}, Done.]
  steps:
    - run: Go.
    - requests: [{}, {last: {is_error: false, text: {$contains: started}}}]

- name: a command's timeout kills its whole tree
  options: {permission_mode: yolo}
  replies: [{calls: [{name: bash, input: {command: "setsid sleep 601 & sleep 600", timeout: 300}}]}, Done.]
  steps:
    - run: Go.
    - requests: [{}, {last: {is_error: true, text: {$regex: "(?i)timed? ?out"}}}]
    - gone: sleep 60

- name: a command cannot read the protocol from stdin
  options: {permission_mode: yolo}
  replies: [{calls: [{name: bash, input: {command: "cat; echo finished"}}]}, Done.]
  steps:
    - run: Go.
    - requests: [{}, {last: {text: {$contains: finished, $not: {$contains: jsonrpc}}}}]
