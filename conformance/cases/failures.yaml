# How a model request fails: what is retried, what is final, and what is never taken for an answer.

- name: a refused key is a ProviderError, is not retried, and is not shown
  each: &wires
    model: [claude-opus-5, gpt-5.6-terra, gemini-2.5-pro, bedrock/us.anthropic.claude-opus-5, ollama/qwen3]
  options: {model: "${model}"}
  replies: [{error: auth}]
  steps:
    - run: Hi.
      error:
        code: ProviderError
        kind: auth
        status: {$gt: 399}
        result: {stop_reason: error, text: ""}
        $text: {$not: {$regex: 'test-\w+-key'}}

- name: an error after HTTP 200 is never a success
  each: *wires
  options: {model: "${model}", max_retries: 0}
  replies: [{text: Half a, error: server}, Whole.]
  steps:
    - {run: Hi., session: s, error: {code: ProviderError, result: {text: "", messages: [{role: user}]}}}
    - {run: Again., session: s, expect: {text: Whole.}}

- name: a stream that closes early is retried, and its half is thrown away
  each: *wires
  options: {model: "${model}", tools: [add]}
  tools: {add: read}
  replies: [{text: Half a, calls: [{name: add}], cut: true}, Whole.]
  steps:
    - run: Hi.
      expect:
        text: Whole.
        messages: [{text: Hi.}, {text: Whole.}]
        events: {$has: [{type: retrying, attempt: 1}, {type: reply_started}, {type: text_delta}]}
    - all: {callback: []}

- name: a stream that always closes early ends as an error
  options: {max_retries: 1}
  replies: [{text: Half a, cut: true, times: 2}]
  steps:
    - {run: Hi., error: {code: ProviderError, result: {text: "", messages: [{role: user}]}}}

- name: a stream that falls silent is retried, and then an error
  options: {idle_timeout: 1, max_retries: 1}
  replies: [{text: Half a, stall: never, times: 2}]
  steps:
    - {run: Hi., error: {code: ProviderError, kind: timeout, result: {text: "", events: {$has: [{type: retrying}]}}}}

- name: a request that gets no answer times out
  options: {timeout: 0.3, max_retries: 0}
  unused_replies: true
  replies: [{text: Never., hold: never}]
  steps:
    - {run: Hi., error: {code: ProviderError, kind: timeout}}

- name: passing failures are retried after the wait that the service asks for
  replies:
    - {error: rate_limit, headers: {retry-after-ms: "20"}}
    - {error: overloaded, headers: {retry-after: "0"}}
    - {error: server, headers: {retry-after: "0"}}
    - At last.
  steps:
    - run: Hi.
      expect:
        text: At last.
        usage: {input_tokens: 10}
        events:
          $where: {type: retrying}
          $is:
            - {attempt: 1, delay: 0.02, error: {kind: rate_limit, status: 429}}
            - {attempt: 2, delay: 0, error: {kind: overloaded}}
            - {attempt: 3, delay: 0, error: {kind: server}}

- name: a very long wait is left to the program
  replies: [{error: rate_limit, headers: {retry-after: "3600"}}]
  steps:
    - {run: Hi., error: {code: ProviderError, kind: rate_limit, retry_after: 3600}}

- name: a final failure is not retried
  each: {kind: [quota, not_found, invalid_request]}
  options: {model: gpt-5.6-terra}
  replies: [{error: "${kind}"}]
  steps:
    - {run: Hi., error: {code: ProviderError, kind: "${kind}"}}

- name: an overflow is known by its body
  each: *wires
  options: {model: "${model}", compaction: {auto: false}}
  replies: [{error: context_overflow}]
  steps:
    - {run: Hi., error: {code: ProviderError, kind: context_overflow}}

- name: a page that is no stream is not an answer
  options: {max_retries: 0}
  replies: [{raw: <html>Sign in to the Wi-Fi</html>, headers: {content-type: text/html}}]
  steps:
    - {run: Hi., error: {code: ProviderError, result: {text: ""}}}

- name: the fallback model takes over for one run, with its own key
  options: {fallback_model: gpt-5.6-terra}
  replies: [{error: overloaded}, From the other., From the first.]
  steps:
    - run: Hi.
      session: s
      expect: {text: From the other., events: {$has: [{type: retrying, fallback_model: openai/gpt-5.6-terra}]}}
    - {run: Again., session: s}
    - requests: [{wire: anthropic}, {wire: openai-responses, headers: {authorization: Bearer test-openai-key}}, {wire: anthropic}]
