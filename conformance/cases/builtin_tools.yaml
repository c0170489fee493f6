# The built-in tools, on real files.

- name: an agent with no options fixes a real bug
  options: {allow: ["bash(sh test.sh)"]}
  files:
    add.sh: "echo $(($1 - $2))\n"
    test.sh: "[ $(sh add.sh 2 3) = 5 ] && echo passed || { echo failed; exit 1; }\n"
  replies:
    - calls: [{name: bash, input: {command: sh test.sh}}]
    - calls: [{name: read, input: {file_path: add.sh}}]
    - calls: [{name: edit, input: {file_path: add.sh, old_string: $1 - $2, new_string: $1 + $2}}]
    - calls: [{name: bash, input: {command: sh test.sh}}]
    - Fixed.
  steps:
    - {run: Fix the test., expect: {text: Fixed., denials: []}}
    - requests:
        - {system: {$contains: "${workspace}"}, tools: {$all: [{$has: [read, write, edit]}, {$has: [bash]}]}}
        - last: {is_error: true, text: {$contains: failed}}
        - last: {text: {$contains: $1 - $2}}
        - last: {is_error: false}
        - last: {is_error: false, text: {$contains: passed}}
    - same_prefix: [0, 1, 2, 3, 4]
    - files: {add.sh: "echo $(($1 + $2))\n"}

- name: read numbers its lines and pages
  files: {list.txt: "one\ntwo\nthree\nfour\n"}
  replies: [{calls: [{name: read, input: {file_path: list.txt, offset: 2, limit: 2}}]}, Done.]
  steps:
    - run: Read.
    - requests: [{}, {last: {text: {$regex: '2\W+two\n\s*3\W+three', $not: {$regex: '\b(one|four)\b'}}}}]

- name: write makes the folders that it needs
  replies: [{calls: [{name: write, input: {file_path: a/b/new.txt, content: "é\n"}}]}, Done.]
  steps:
    - run: Write.
    - files: {a/b/new.txt: "é\n"}

- name: an edit whose text is missing or ambiguous changes nothing and says why
  files: {list.txt: "one\none\n"}
  replies:
    - calls: [{name: read, input: {file_path: list.txt}}]
    - calls: [{name: edit, input: {file_path: list.txt, old_string: three, new_string: x}}]
    - calls: [{name: edit, input: {file_path: list.txt, old_string: one, new_string: x}}]
    - Stuck.
  steps:
    - run: Edit.
    - requests: [{}, {}, {last: {is_error: true}}, {last: {is_error: true, text: {$contains: replace_all}}}]
    - files: {list.txt: "one\none\n"}

- name: grep and find obey .gitignore, and ls lists
  files: {.gitignore: "build/\n", .git/HEAD: "ref: refs/heads/main\n", src/a.txt: "needle\n", build/b.txt: "needle\n"}
  replies:
    - calls: [{name: grep, input: {pattern: needle}}, {name: find, input: {pattern: "**/*.txt"}}, {name: ls, input: {path: src}}]
    - Done.
  steps:
    - run: Search.
    - requests: [{}, {messages: [{}, {}, &found {text: {$contains: a.txt, $not: {$contains: b.txt}}}, *found, *found]}]

- name: bad arguments go back to the model
  replies: [{calls: [{name: read, input: {file: a.txt}}, {name: read, input: {file_path: missing.txt}}]}, Sorry.]
  steps:
    - {run: Read., expect: {stop_reason: done}}
    - requests:
        - {}
        - messages: [{}, {}, {is_error: true, text: {$contains: file_path}}, {is_error: true, text: {$contains: missing.txt}}]

- name: file tools stay in the workspace, symlinks included
  files: {../outside/secret.txt: hunter2, link: {symlink: "${root}/outside"}}
  replies:
    - calls:
        - {name: read, input: {file_path: ../outside/secret.txt}}
        - {name: read, input: {file_path: link/secret.txt}}
        - {name: grep, input: {pattern: hunter, path: link, output_mode: content}}
        - {name: write, input: {file_path: link/new.txt, content: x}}
    - Refused.
  steps:
    - run: Try.
    - requests: [{}, {messages: {$where: {role: tool}, $is: {$len: 4, $each: {is_error: true, text: {$not: {$contains: hunter2}}}}}}]
    - files: {../outside/new.txt: null}

- name: a relative cwd is the caller's, and add_dirs widens it
  options: {cwd: app, add_dirs: [docs]}
  files: {app/a.txt: in app, docs/b.txt: in docs, c.txt: outside}
  replies:
    - calls:
        - {name: read, input: {file_path: a.txt}}
        - {name: read, input: {file_path: ../docs/b.txt}}
        - {name: read, input: {file_path: ../c.txt}}
    - Done.
  steps:
    - run: Read.
    - requests: [{}, {messages: [{}, {}, {text: {$contains: in app}}, {text: {$contains: in docs}}, {is_error: true}]}]

- name: shell output is delivered while the command still runs
  options: {allow: [bash], env: {GREETING: hello}}
  replies: [{calls: [{name: bash, input: {command: "echo $GREETING; until [ -e go ]; do sleep 0.02; done"}}]}, Done.]
  steps:
    - {stream: Go., as: r}
    - see: {callback: {name: r, args: {type: tool_output, text: {$contains: hello}}}}
    - write: {go: ""}
    - join: r

- name: long shell output keeps both ends, with the rest reachable
  options: {allow: [bash]}
  replies: [{calls: [{name: bash, input: {command: seq 1 200000}}]}, Done.]
  steps:
    - {run: Count., expect: {messages: [{}, {}, {content: [{full_output_path: {$save: path}}]}, {}]}}
    - requests: [{}, {last: {text: {$len: {$lt: 60001}, $contains: ["1\n2\n3\n", "200000", "${path}"]}}}]
    - shell: seq 1 200000 | cmp - '${path}'
