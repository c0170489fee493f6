# The four permission modes, the tiers, and on_permission.

- name: each tier gets the mode's default
  each:
    - {mode: auto, edited: x, called: [{name: look}], denied: [{tool: save}, {tool: launch}]}
    - {mode: ask, edited: null, called: [{name: look}], denied: &all [{tool: write}, {tool: save}, {tool: launch}]}
    - {mode: manual, edited: null, called: [{name: look}], denied: *all}
    - {mode: plan, edited: null, called: [{name: look}], denied: *all}
    - {mode: yolo, edited: x, called: [{name: look}, {name: save}, {name: launch}], denied: []}
  options: {permission_mode: "${mode}", tools: [write, look, save, launch]}
  tools: {look: read, save: write, launch: exec}
  replies:
    - calls: [{name: look}, &write {name: write, input: {file_path: new.txt, content: x}}, {name: save}, {name: launch}]
    - Done.
  steps:
    - {run: Go., expect: {denials: "${denied}", events: {$where: {type: tool_denied}, $is: "${denied}"}}}
    - all: {callback: "${called}"}
    - files: {new.txt: "${edited}"}

- name: a tool that can never be approved gets a notice that names the fix
  options: {tools: [save]}
  tools: {save: write}
  replies: [Hello.]
  steps:
    - {run: Hi., expect: {events: {$has: [{type: notice, message: {$contains: [save, allow]}}]}}}

- name: on_permission is asked about all but plain reads, and no answer keeps the default
  options: {tools: [read, write, save], on_permission: gate, metadata: {tenant: t1}}
  tools: {save: write}
  files: {old.txt: x}
  replies: [{calls: [{name: read, input: {file_path: old.txt}}, *write, {name: save}]}, Done.]
  steps:
    - {run: Go., session: s, expect: {denials: [{tool: save}]}}
    - all:
        callback:
          - args: {tool: write, input: {file_path: new.txt}, tier: write, default: allow, destructive: false}
          - args: {tool: save, default: deny, reason: {$len: {$gt: 0}}, session_id: "${s}", metadata: {tenant: t1}}
    - files: {new.txt: x}

- name: a denial reaches the model with its reason
  options: {on_permission: gate}
  callbacks: {gate: {return: {type: deny, reason: not from here}}}
  replies: [{calls: [*write]}, Understood.]
  steps:
    - {stream: Go., expect: {events: {$has: [{type: tool_denied, tool: write, reason: not from here}, {stop_reason: done}]}}}
    - requests: [{}, {last: {is_error: true, text: {$contains: not from here}}}]
    - files: {new.txt: null}

- name: an approval may change the input
  options: {permission_mode: ask, on_permission: gate}
  callbacks: {gate: {return: {type: allow, input: {file_path: other.txt, content: y}}}}
  replies: [{calls: [*write]}, Done.]
  steps:
    - run: Go.
    - files: {new.txt: null, other.txt: y}

- name: no approval lifts plan mode
  options: {permission_mode: plan, on_permission: gate}
  callbacks: {gate: {return: {type: allow}}}
  replies: [{calls: [*write]}, Done.]
  steps:
    - run: Go.
    - files: {new.txt: null}

- name: a change of mode holds from the next call
  options: {permission_mode: ask}
  replies: [{calls: [*write]}, Denied., {calls: [*write]}, Done.]
  steps:
    - {run: Go., session: s, expect: {denials: [{tool: write}]}}
    - set_permission_mode: auto
    - {run: Again., session: s, expect: {denials: []}}
    - files: {new.txt: x}
