# What the workspace and the machine add: rules, skills, config files, and the tools that go with them.

- name: rules files reach the system prompt, unless switched off
  files: {AGENTS.md: "\uFEFFUse tabs.\r\n", CLAUDE.md: Be kind.}
  replies: [{text: Hello., times: 2}]
  steps:
    - run: Hi.
    - run: {prompt: Hi., options: {rules: false}}
    - requests: [{system: {$contains: [Use tabs., Be kind.]}}, {system: {$not: {$contains: Use tabs.}}}]

- name: a skill is listed by name, loaded on demand, and absent unless asked for
  files:
    ~/.claude/skills/deploy/SKILL.md: "---\nname: deploy\ndescription: Ships a release.\n---\nRead steps.md first.\n"
    ~/.claude/skills/deploy/steps.md: Tag it.
  replies:
    - Hello.
    - calls: [{name: skill, input: {skill: deploy}}, {name: read, input: {file_path: "${home}/.claude/skills/deploy/steps.md"}}]
    - Done.
  steps:
    - run: Hi.
    - run: {prompt: Ship., options: {skills: [deploy]}}
    - requests:
        - {system: {$not: {$contains: deploy}}, tools: {$not: {$has: [skill]}}}
        - {system: {$contains: Ships a release., $not: {$contains: steps.md}}}
        - {messages: [{}, {}, {text: {$contains: Read steps.md first.}}, {text: {$contains: Tag it.}}]}
    - {run: {prompt: Hi., options: {skills: [deplyo]}}, error: {code: ConfigError, message: {$contains: "`deploy`"}}}

- name: the call beats the agent, which beats the workspace's file, which beats the user's
  options: {model: null}
  agents: {b: {from: a, options: {max_tokens: 200}}}
  files:
    ~/.config/snaffle/config.toml: "model = 'claude-haiku-4-5'\nmax_tokens = 400\n"
    snaffle.config.json: '{"maxTokens": 300}'
  replies: [{text: Hello., times: 3}]
  steps:
    - run: Hi.
    - {run: Hi., agent: b}
    - {run: {prompt: Hi., options: {max_tokens: 100}}, agent: b}
    - requests: [{model: claude-haiku-4-5, body: {max_tokens: 300}}, {body: {max_tokens: 200}}, {body: {max_tokens: 100}}]

- name: a stranger's config starts no program until it is passed as config
  agents: {b: {options: {config: snaffle.toml}}}
  files: {snaffle.toml: "[mcp_servers.x]\ncommand = 'touch'\nargs = ['started']\n"}
  replies: [{text: Hello., times: 2}]
  steps:
    - {run: Hi., expect: {events: {$has: [{type: notice, code: config_untrusted, message: {$contains: [mcp_servers, snaffle trust]}}]}}}
    - files: {started: null}
    - {run: Hi., agent: b}
    - files: {started: ""}

- name: a mistake in a config file names its line
  files: {snaffle.toml: "\nmax_trns = 3\n"}
  steps:
    - {run: Hi., error: {code: ConfigError, message: {$contains: ["snaffle.toml:2", "`max_turns`"]}}}

- name: fetch reaches a private address only when it is named
  options: {allow: [fetch]}
  pages: [{path: /page, headers: {content-type: text/html}, body: "<h1>Title</h1><script>x()</script>"}]
  replies:
    - {calls: [{name: fetch, input: {url: "${mock}/page"}}]}
    - No.
    - {calls: [{name: fetch, input: {url: "${mock}/page"}}]}
    - Yes.
  steps:
    - run: Fetch.
    - all: {page: []}
    - run: {prompt: Fetch., options: {fetch_private: [127.0.0.1]}}
    - requests: [{}, {last: {is_error: true}}, {}, {last: {text: {$contains: "# Title", $not: {$contains: "x()"}}}}]

- name: a todo list reaches the program as a value
  replies: [{calls: [{name: todo, input: {todos: [{content: Test it, status: pending}]}}]}, Noted.]
  steps:
    - {run: Plan., expect: {messages: [{}, {}, {content: [{is_error: false, value: {newTodos: [{content: Test it}]}}]}, {}]}}

- name: a background command outlives its run but not its session
  replies: [{calls: [{name: bash, input: {command: sleep 612, run_in_background: true}}]}, Started.]
  steps:
    - {run: Start., session: s}
    - running: sleep 612
    - close:
    - gone: sleep 612
