# Tokens, prices, budgets and the catalogue.

- name: usage that the stream repeats is counted once, and priced
  each:
    - {model: claude-sonnet-4-5, write: 4000, cost: 0.0489}
    - {model: gpt-5.6-terra, write: 4000, cost: 0.0366}
    - {model: gemini-2.5-pro, write: 0, cost: 0.021625}
    - {model: bedrock/us.anthropic.claude-opus-5, write: 4000, cost: 0.08965}
  options: {model: "${model}"}
  replies: [{reasoning: Hm., text: Hello., usage: {input: 1000, output: 2000, cache_read: 3000, cache_write: "${write}"}}]
  steps:
    - run: Hi.
      session: s
      expect:
        usage: &usage
          {input_tokens: 1000, output_tokens: 2000, cache_read_tokens: 3000, cache_write_tokens: "${write}", cost_usd: "${cost}"}
    - {usage: , expect: *usage}

- name: usage on every chunk of a compatible server is counted once
  options: {model: ollama/qwen3}
  replies:
    - raw: |+
        data: {"choices":[{"delta":{"content":"a"}}],"usage":{"prompt_tokens":7,"completion_tokens":1}}

        data: {"choices":[{"delta":{"content":"b"},"finish_reason":"stop"}],"usage":{"prompt_tokens":7,"completion_tokens":2}}

        data: {"choices":[],"usage":{"prompt_tokens":7,"completion_tokens":2}}

  steps:
    - {run: Hi., expect: {text: ab, usage: {input_tokens: 7, output_tokens: 2}}}

- name: a long prompt has its own price
  options: {model: gemini-2.5-pro}
  replies: [{text: Hello., usage: {input: 400000, output: 1000}}]
  steps:
    - {run: Hi., expect: {usage: {cost_usd: 1.015}}}

- name: a model that is not in the catalogue runs, and has no cost
  options: {model: claude-sonnet-4-5}
  replies: [One., Two.]
  steps:
    - {run: First., session: s}
    - run: {prompt: Second., options: {model: claude-sonnet-9}}
      session: s
      expect: {text: Two., usage: {input_tokens: 10, cost_usd: null}}
    - usage:
      expect:
        input_tokens: 20
        cost_usd: null
        by_model: {anthropic/claude-sonnet-4-5: {cost_usd: 0.000105}, anthropic/claude-sonnet-9: {cost_usd: null}}

- name: a budget stops the run before the next request
  options: {model: claude-sonnet-4-5, max_budget_usd: 0.5, tools: [look]}
  tools: {look: read}
  replies: [{calls: [{name: look}], usage: {input: 100000, output: 0}, times: 2}, Fresh.]
  steps:
    - {run: Go., session: s, error: {code: BudgetExceeded, result: {stop_reason: budget, usage: {cost_usd: 0.6}}}}
    - {run: Again., session: s, expect: {text: Fresh.}}

- name: a budget on a model with no price is a ConfigError
  options: {model: claude-sonnet-9, max_budget_usd: 1}
  steps:
    - {run: Hi., error: {code: ConfigError, message: {$contains: price}}}

- name: the catalogue lists our models and the user's, whose price counts
  options:
    model: ollama/mine
    models: [{provider: ollama, id: mine, context_window: 8000, price: {input: 100, output: 200}}]
  replies: [Hello.]
  steps:
    - models:
      expect:
        models:
          $all:
            - $has: [{provider: anthropic, id: claude-sonnet-4-5, price: {input: 3, output: 15}}]
            - $has: [{provider: ollama, id: mine, context_window: 8000}]
    - {run: Hi., expect: {usage: {cost_usd: 0.002}}}
