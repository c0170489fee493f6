# A session is a tree that only grows: forks, rollbacks, and the files that go back with them.

- name: a rollback keeps the abandoned branch, and can be rolled back
  replies: [A1., A2., A3.]
  steps:
    - &one {run: Q1., session: s, expect: {messages: [{id: {$save: q1}}, {id: {$save: a1}}]}}
    - &two {run: Q2., session: s, expect: {messages: [{id: {$save: q2}}, {id: {$save: a2}}]}}
    - rollback: "${a1}"
    - {run: Q3., session: s}
    - requests: [{}, {}, {messages: [{text: Q1.}, {text: A1.}, {text: Q3.}]}]
    - tree:
      expect:
        nodes:
          - {id: "${q1}", parent_id: null, active: true}
          - {id: "${a1}", parent_id: "${q1}", active: true}
          - {id: "${q2}", parent_id: "${a1}", active: false}
          - {id: "${a2}", active: false}
          - {parent_id: "${a1}", active: true, message: {text: Q3.}}
          - {active: true}
    - rollback: "${a2}"
    - {messages: , expect: {messages: [{text: Q1.}, {text: A1.}, {text: Q2.}, {text: A2.}]}}
    - {usage: , expect: {input_tokens: 30}}

- name: a rollback to before the first prompt empties the conversation, for other processes too
  agents: &other {b: {process: other}}
  replies: [A1., Anew.]
  steps:
    - *one
    - rollback: {to: "${q1}", before: true}
    - {messages: , agent: b, expect: {messages: []}}
    - {run: Q2., agent: b, session: s}
    - requests: [{}, {messages: [{text: Q2.}]}]

- name: a fork goes its own way, and outlives its origin
  replies: [A1., A2., Forked.]
  steps:
    - *one
    - *two
    - {fork: "${a1}", expect: {id: {$save: f}}}
    - {messages: , expect: {messages: {$len: 4}}}
    - delete:
    - {run: Q3., session: f, expect: {session_id: "${f}"}}
    - requests: [{}, {}, {messages: [{text: Q1.}, {text: A1.}, {text: Q3.}]}]
    - {usage: , session: f, expect: {input_tokens: 10}}

- name: a fork may stop before a prompt, to ask it differently
  replies: [A1., A2.]
  steps:
    - *one
    - *two
    - {fork: {at: "${q2}", before: true}, expect: {id: {$save: f}}}
    - {messages: , session: f, expect: {messages: [{text: Q1.}, {text: A1.}]}}

- name: a call that a branch parts from its result is neither run again nor said not to have run
  options: {tools: [pay], allow: [pay]}
  tools: {pay: write}
  replies: [{reasoning: Hm., calls: [{name: pay}]}, Paid., In the fork., After the rollback.]
  steps:
    - {run: Pay., session: s, expect: {messages: [{}, {id: {$save: call}}, {}, {}]}}
    - {fork: "${call}", expect: {id: {$save: f}}}
    - {run: Well?, session: f}
    - rollback: "${call}"
    - {run: Well?, session: s}
    - requests: [{}, {}, &unknown {messages: [{}, {}, {role: tool, text: {$contains: outcome unknown}}, {}]}, *unknown]
    - all: {callback: [{name: pay}]}

- name: an unknown message is refused, and so is a rollback in mid-run
  replies: [A1., {text: A2., hold: model}]
  steps:
    - *one
    - {fork: nowhere, error: {message: {$contains: nowhere}}}
    - {rollback: nowhere, error: {message: {$contains: nowhere}}}
    - {run: Q2., session: s, as: r}
    - {see: {request: {}}, count: 2}
    - {rollback: "${a1}", error: SessionBusy}
    - release: model
    - {join: r, expect: {text: A2.}}

- name: the prefix is the same in a new process and in a fork, whatever the rules files now say
  each: {model: [claude-opus-5, gpt-5.6-terra, gemini-3-flash-preview, bedrock/us.anthropic.claude-opus-5, ollama/qwen3]}
  options: {model: "${model}", append_system_prompt: Be brief.}
  agents: {b: {process: other, options: {model: null}}}
  files: {AGENTS.md: Use tabs.}
  replies:
    - {reasoning: Hm., calls: [{name: read, input: {file_path: AGENTS.md}}]}
    - {reasoning: So., text: A1.}
    - {reasoning: Then., text: A2.}
    - A3.
  steps:
    - {run: Q1., session: s}
    - close_agent:
    - write: {AGENTS.md: Use spaces.}
    - {run: Q2., agent: b, session: s}
    - {fork: , agent: b, expect: {id: {$save: f}}}
    - {run: Q3., agent: b, session: f}
    - same_prefix: [0, 1, 2, 3]

- name: a session from another day keeps that day's system prompt
  agents: *other
  replies: [A1., A2.]
  steps:
    - {open: , expect: {id: {$save: s}, path: {$save: log}}}
    - *one
    - shell: "sed -i 's/Session started: [0-9-]*/Session started: 1999-12-31/' ${log}"
    - {run: Q2., agent: b, session: s}
    - requests: [{}, {system: {$contains: "1999-12-31"}}]

- name: a new system prompt drops the thinking that was bound to the old
  agents: {b: {options: {system_prompt: Be a poet.}}}
  replies: [{reasoning: Hm., text: A1.}, A2.]
  steps:
    - *one
    - {run: Q2., agent: b, session: s}
    - requests: [{}, {system: {$contains: Be a poet.}, messages: [{}, {text: A1.}, {}]}]

- name: files go back after edits and shell commands, and come forward again
  options: &yolo {permission_mode: yolo}
  files: {kept.txt: old, gone.txt: here, run.sh: {text: x, mode: 0o644}, mine.txt: before}
  replies:
    - A1.
    - calls:
        - {name: write, input: {file_path: new/made.txt, content: made}}
        - {name: bash, input: {command: "printf new > kept.txt; rm gone.txt; chmod 755 run.sh"}}
    - A2.
  steps:
    - *one
    - &work {run: Q2., session: s, expect: {messages: {$has: [{text: A2., id: {$save: a2}}]}}}
    - write: {mine.txt: after}
    - {rollback: &back {to: "${a1}", files: true}, expect: {files: {$has: [{$contains: kept.txt}]}}}
    - files: {kept.txt: old, gone.txt: here, run.sh: {mode: 0o644}, new/made.txt: null, mine.txt: after}
    - rollback: {to: "${a2}", files: true}
    - files: {kept.txt: new, gone.txt: null, run.sh: {mode: 0o755}, new/made.txt: made, mine.txt: after}
    - rollback: *back
    - files: {kept.txt: old}

- name: another process can put the files back, and git's state is untouched
  options: *yolo
  agents: *other
  files: &kept {kept.txt: old}
  replies: &change [A1., {calls: [{name: bash, input: {command: printf new > kept.txt}}]}, A2.]
  steps:
    - shell: git init -q && git add kept.txt && find .git -type f | sort | xargs cksum > ../before
    - *one
    - *work
    - {rollback: *back, agent: b}
    - files: *kept
    - shell: find .git -type f | sort | xargs cksum | cmp - ../before

- name: a plain rollback leaves the files alone
  options: *yolo
  files: *kept
  replies: *change
  steps: [*one, *work, {rollback: "${a1}", expect: {files: []}}, {files: {kept.txt: new}}]

- name: a rollback that would overwrite the user's edit names the file and changes nothing
  options: *yolo
  files: *kept
  replies: *change
  steps:
    - *one
    - *work
    - write: {kept.txt: mine}
    - {rollback: *back, error: {code: RollbackRefused, message: {$contains: kept.txt}}}
    - files: {kept.txt: mine}
    - {messages: , expect: {messages: {$len: 6}}}

- name: without snapshots it says that the files cannot be restored
  options: {permission_mode: yolo, snapshots: false}
  replies: *change
  steps: [*one, *work, {rollback: *back, error: {code: RollbackRefused, message: {$contains: cannot be restored}}}]

- name: what a command did before a crash goes back too
  options: *yolo
  files: *kept
  replies: [A1., {calls: [{name: bash, input: {command: "printf new > kept.txt; sleep $((500 + 100))"}}]}]
  steps:
    - *one
    - submit: Q2.
    - running: sleep 600
    - kill: runtime
    - kill: driver
    - gone: sleep 600
    - rollback: *back
    - files: *kept

- name: an export holds the branches, and the model's markup stays text
  replies: [A1., "<script>alert(1)</script>", A3.]
  steps:
    - *one
    - *two
    - rollback: "${a1}"
    - {run: Q3., session: s}
    - {export: html, expect: {text: {$contains: [Q1., Q2., A3., "&lt;script&gt;"], $not: {$contains: <script}}}}
    - {export: markdown, expect: {text: {$contains: [Q1., Q2., A3.]}}}
