# A model summarises the history. The entries stay, and a failure changes nothing.

- name: compact() replaces what is sent and keeps what is stored
  each: &models {model: [claude-opus-5, gpt-5.6-terra, gemini-3-flash-preview, bedrock/us.anthropic.claude-opus-5, ollama/qwen3]}
  options: {model: "${model}"}
  agents: {b: {process: other, options: {model: null}}}
  replies: [{reasoning: Hm., text: A1., usage: {input: 50000}}, The gist., {reasoning: So., text: A2.}, A3.]
  steps:
    - &one {run: Q1., session: s}
    - {compact: Keep the dates., expect: {summary: The gist., tokens_before: {$gt: 50000}, tokens_after: {$lt: 50000}}}
    - &two {run: Q2., session: s}
    - {run: Q3., agent: b, session: s}
    - requests:
        - {}
        - {tools: [], system: {$contains: Keep the dates.}, last: {text: {$contains: [Q1., A1.]}}}
        - {messages: {$text: {$contains: [The gist., Q2.], $not: {$contains: A1.}}}}
        - {}
    - same_prefix: [2, 3]
    - {messages: , expect: {messages: {$len: 6, $has: [{text: Q1.}, {text: A1.}]}}}
    - {usage: , expect: {input_tokens: 50030}}

- name: near the window it happens between calls, and parts no call from its result or thinking from its prefix
  each: *models
  options: {model: "${model}", tools: [look], compaction: {window: 10000, keep_tokens: 100}}
  tools: {look: read}
  callbacks: {look: [{return: {$repeat: ["long ", 400]}}, short]}
  replies:
    - {reasoning: One., calls: [{name: look}]}
    - {reasoning: Two., calls: [{name: look}, {name: look}], usage: {input: 9000}}
    - &gist {when: You write the summary, text: The gist.}
    - {reasoning: Three., calls: [{name: look}]}
    - Done.
  steps:
    - {run: Go., expect: {text: Done., usage: {input_tokens: 9040}, events: {$has: [{type: compacted, trigger: threshold}]}}}
    - requests: [{}, {}, {}, {messages: [{text: {$contains: The gist.}}, {calls: {$len: 2}}, {text: short}, {text: short}]}, {}]
    - same_prefix: [3, 4]

- name: after an overflow error it compacts and asks again, with the prompt as it was
  each: *models
  options: {model: "${model}"}
  replies: [{reasoning: Hm., text: A1.}, {error: context_overflow}, *gist, A2.]
  steps:
    - *one
    - {run: Q2., session: s, expect: {text: A2., events: {$has: [{type: compacted, trigger: overflow}]}}}
    - requests: [{}, {}, {}, {last: {text: {$contains: Q2.}}}]

- name: an overflow that a summary does not cure is an error, not a loop
  replies: [A1., {error: context_overflow}, *gist, {error: context_overflow}]
  steps: [*one, &overflows {run: Q2., session: s, error: {code: ProviderError, kind: context_overflow}}]

- name: with auto off an overflow is an error
  options: {compaction: {auto: false}}
  replies: [A1., {error: context_overflow}]
  steps: [*one, *overflows]

- name: a resumed history far over the window is summarised in parts before any request
  options: {tools: []}
  agents: {b: {process: other, options: {compaction: {window: 4000, max_tokens: 500}}}}
  replies: [{text: {$repeat: ["word ", 10000]}}, {when: You write the summary, text: The gist., times: 0}, A2.]
  steps:
    - *one
    - {run: Q2., agent: b, session: s, expect: {text: A2.}}
    - requests: {$where: {system: {$contains: summary}}, $is: {$len: {$gt: 4}, $each: {last: {text: {$len: {$lt: 12000}}}}}}
    - requests: {$where: {messages: {$text: {$contains: Q2.}}}, $is: [{body: {$text: {$not: {$contains: word word}}}}]}

- name: it has its own model and limit
  options: {compaction: {model: gpt-5.6-terra, max_tokens: 321}}
  replies: [A1., The gist., A2.]
  steps:
    - *one
    - compact:
    - *two
    - requests: [{}, {model: gpt-5.6-terra, body: {max_output_tokens: 321}}, {model: claude-opus-5}]

- name: a summary that fails is an error, and the history is as before
  each:
    - {how: an error, summary: {error: auth}}
    - {how: cut short, summary: {text: The gi, finish: max_tokens}}
    - {how: refused, summary: {text: No., finish: refusal}}
    - {how: empty, summary: {text: " "}}
  replies: [{reasoning: Hm., text: A1.}, "${summary}", A2.]
  steps:
    - *one
    - {compact: , error: {code: ProviderError, message: {$contains: unchanged}}}
    - *two
    - requests: [{}, {}, {messages: [{text: Q1.}, {text: A1., reasoning: [Hm.]}, {text: Q2.}]}]

- name: an automatic summary that fails ends the run, and cuts nothing
  options: {compaction: {window: 10000}}
  replies: [{text: A1., usage: {input: 9000}}, {error: auth}, The gist., A3.]
  steps:
    - *one
    - {run: Q2., session: s, error: ProviderError}
    - {run: Q3., session: s, expect: {text: A3.}}
    - requests: [{}, {}, {last: {text: {$contains: [Q1., A1.]}}}, {messages: {$text: {$contains: [Q2., Q3.]}}}]

- name: a second summary takes in the first, a fork keeps it, and a rollback goes back behind it
  replies: [A1., First gist., A2., Second gist., In the fork., Back.]
  steps:
    - {run: Q1., session: s, expect: {messages: [{}, {id: {$save: a1}}]}}
    - compact:
    - *two
    - compact:
    - {fork: , expect: {id: {$save: f}}}
    - {run: Q3., session: f}
    - rollback: "${a1}"
    - {run: Q4., session: s}
    - requests:
        $has:
          - last: {text: {$contains: [First gist., A2.]}}
          - messages: {$text: {$contains: [Second gist., Q3.], $not: {$contains: A2.}}}
          - messages: [{text: Q1.}, {text: A1.}, {text: Q4.}]

- name: an interrupt or a crash during the summary changes nothing
  options: {compaction: {window: 10000}}
  replies: [{text: A1., usage: {input: 9000}}, {text: Never., hold: never, times: 2}]
  steps:
    - *one
    - {run: Q2., session: s, as: r}
    - {see: {request: {}}, count: 2}
    - {compact: , error: SessionBusy}
    - interrupt:
    - {join: r, expect: {stop_reason: interrupted}}
    - submit: Q3.
    - {see: {request: {}}, count: 3}
    - kill: runtime
    - kill: driver
    - replies: [The gist., A3.]
    - {wait: , expect: {text: A3.}}
    - requests: [{}, {}, {}, {last: {text: {$contains: [Q1., A1.]}}}, {}]

- name: closing the session ends a compact() that is under way
  replies: [A1., {text: Never., hold: never}]
  steps:
    - *one
    - {compact: , as: c}
    - {see: {request: {}}, count: 2}
    - close:
    - {join: c, error: Cancelled}

- name: an empty session has nothing to compact
  steps: [{compact: , error: {message: {$contains: nothing to compact}}}]
