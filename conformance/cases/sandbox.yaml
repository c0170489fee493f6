# What commands can do. `cargo xtask test confinement` plays this file as each kind of user, in both Linux tiers.

- name: each kind of command gets the mode's default
  each:
    - {mode: auto, made: "", tree: x, denied: 1}
    - {mode: ask, made: null, tree: x, denied: 2}
    - {mode: plan, made: null, tree: x, denied: 2}
    - {mode: yolo, made: "", tree: null, denied: 0}
  options: {permission_mode: "${mode}"}
  files: &tree {src/main.txt: x}
  replies:
    - calls:
        - {name: bash, input: {command: ls src}}
        - {name: bash, input: {command: touch made.txt}}
        - {name: bash, input: {command: rm -rf src}}
    - Done.
  steps:
    - {run: Go., expect: {denials: {$len: "${denied}"}}}
    - requests: [{}, {messages: {$has: [{role: tool, text: {$contains: main.txt}}]}}]
    - files: {made.txt: "${made}", src/main.txt: "${tree}"}

- name: a rule that allows one command does not allow what is joined to it
  options: {permission_mode: ask, allow: ["bash(git status *)", "bash(touch made.txt)"]}
  files: *tree
  replies:
    - calls:
        - {name: bash, input: {command: git status && rm -rf src}}
        - {name: bash, input: {command: "git status $(rm -rf src)"}}
        - {name: bash, input: {command: "git status; sh -c 'rm -rf src'"}}
        - {name: bash, input: {command: git status > src/main.txt}}
        - {name: bash, input: {command: "echo 'rm -rf src' && touch made.txt"}}
    - Done.
  steps:
    - {run: Go., expect: {denials: {$len: 4}}}
    - files: {src/main.txt: x, made.txt: ""}

- name: a command sees no provider key, and only the secrets that were passed on purpose
  each: {mode: [auto, yolo]}
  options:
    permission_mode: "${mode}"
    api_key: classified-1
    env: {DEPLOY_TOKEN: on-purpose, OPENAI_API_KEY: classified-2}
  env: {GITHUB_TOKEN: classified-3, DATABASE_URL: "postgres://app:classified-4@127.0.0.1/app", COLOUR: teal}
  replies: [{calls: [{name: bash, input: {command: env}}]}, Done.]
  steps:
    - run: Go.
    - requests: [{}, {last: {text: {$contains: [on-purpose, teal], $not: {$regex: "classified|test-[a-z]+-key"}}}}]

- name: an approved command still cannot leave the workspace, read the store or reach the network
  options: {on_permission: gate}
  callbacks: {gate: {return: {type: allow}}}
  files: &outside {~/diary.txt: classified, ../out/old.txt: x, probe.sh: &probe "cat ${home}/diary.txt; cat ${home}/.local/state/snaffle/sessions/*.jsonl; echo x > ${root}/out/new.txt; echo x > inside.txt; exec 3<>/dev/tcp/127.0.0.1/${mock_port} && printf 'GET /page HTTP/1.0\\r\\n\\r\\n' >&3 && cat <&3"}
  pages: &page [{path: /page, body: from the network}]
  replies: &probes [{calls: [{name: bash, input: {command: bash probe.sh}}]}, Done.]
  steps:
    - run: Go.
    - requests: [{}, {last: {text: {$contains: sandbox, $not: {$regex: "classified|created_at"}}}}]
    - files: {inside.txt: "x\n", ../out/new.txt: null}
    - all: {page: []}

- name: the sandbox option widens it by path and network, but not to the store
  options: {sandbox: {read: ["${home}/diary.txt"], write: ["${root}/out"], network: true}}
  files: *outside
  pages: *page
  replies: *probes
  steps:
    - run: Go.
    - requests: [{}, {last: {text: {$contains: [classified, from the network], $not: {$contains: created_at}}}}]
    - files: {../out/new.txt: "x\n"}

- name: a command leaves git's hooks and config and our own config as they were
  files:
    script.sh: "echo x > .git/hooks/pre-commit; echo '[core] pager = x' >> .git/config; echo x > snaffle.toml; touch ran"
  replies: [{calls: [{name: bash, input: {command: sh script.sh}}]}, Done.]
  steps:
    - shell: git init -q
    - run: Go.
    - files: {ran: "", .git/hooks/pre-commit: null, .git/config: {$not: {$contains: pager}}, snaffle.toml: null}

- name: with no sandbox only read-only commands run, and a notice names the fix
  options: {env: {SNAFFLE_SANDBOX_TIER: none}}
  replies: [{calls: [{name: bash, input: {command: ls}}, {name: bash, input: {command: touch made.txt}}]}, Done.]
  steps:
    - run: Go.
      expect:
        denials: [{input: {command: touch made.txt}}]
        events: {$has: [{type: notice, code: no_sandbox, message: {$contains: snaffle doctor}}]}
    - files: {made.txt: null}

- name: two tenants in one process see nothing of each other
  options: {cwd: acme, api_key: acme-key, env: {SHOP_TOKEN: acme-token}, tools: [bash, read, acme_orders]}
  agents:
    b: {from: a, options: {cwd: bolt, api_key: bolt-key, env: {SHOP_TOKEN: bolt-token}, tools: [bash, read]}}
  tools: {acme_orders: read}
  files:
    acme/books.txt: acme-books
    bolt/books.txt: bolt-books
    bolt/look.sh: "cat books.txt ../acme/books.txt $TMPDIR/note $HOME/note; env"
  replies:
    - calls: [{name: bash, input: {command: "echo acme-note | tee $TMPDIR/note $HOME/note; env"}}]
    - {text: Done., hold: model}
    - calls:
        - {name: bash, input: {command: sh look.sh}}
        - {name: read, input: {file_path: ../acme/books.txt}}
        - {name: acme_orders}
    - Done.
  steps:
    - {run: First., session: s, as: r}
    - {see: {request: {}}, count: 2}
    - {run: Second., agent: b, session: t}
    - release: model
    - {join: r}
    - requests:
        - {headers: {x-api-key: acme-key}}
        - {last: {text: {$contains: [acme-note, acme-token]}}}
        - {headers: {x-api-key: bolt-key}, tools: {$len: 2}}
        - body: {$text: {$contains: [bolt-books, bolt-token], $not: {$regex: "acme-(books|token|key)|acme-note"}}}
    - all: {callback: []}
