# Any model, same program.

- name: one string reaches the route, with its key, and parallel calls and reasoning go round
  each:
    - {model: claude-opus-5, wire: anthropic, key: {x-api-key: test-anthropic-key}}
    - {model: claude-haiku-4-5, wire: anthropic, key: {x-api-key: test-anthropic-key}}
    - {model: gpt-5.6-terra, wire: openai-responses, key: {authorization: Bearer test-openai-key}}
    - {model: gemini-3-flash-preview, wire: gemini, key: {x-goog-api-key: test-gemini-key}}
    - {model: bedrock/us.anthropic.claude-opus-5, wire: bedrock, key: {authorization: Bearer test-bedrock-key}}
    - {model: glm-4.6, wire: openai-chat, key: {authorization: Bearer zai-key}}
    - {model: deepseek-v4-pro, wire: openai-chat, key: {authorization: Bearer deepseek-key}}
    - {model: openrouter/anthropic/claude-haiku-4.5, wire: openai-chat, key: {authorization: Bearer openrouter-key}}
    - {model: groq/openai/gpt-oss-120b, wire: openai-chat, key: {authorization: Bearer groq-key}}
    - {model: "ollama/gpt-oss:120b", wire: openai-chat, key: {authorization: null}}
  env: &keys {ZAI_API_KEY: zai-key, DEEPSEEK_API_KEY: deepseek-key, OPENROUTER_API_KEY: openrouter-key, GROQ_API_KEY: groq-key}
  options: {model: "${model}", reasoning: high, tools: [look, read]}
  tools: {look: read}
  callbacks: {look: [{when: {input: {at: sky}}, return: blue}, green]}
  replies:
    - &looks
      reasoning: Both, then.
      text: Looking.
      calls: [{name: look, input: {at: sky}}, {name: look, input: {at: grass}}]
    - {reasoning: Enough., text: Blue and green.}
    - Welcome.
  steps:
    - run: Colours?
      session: s
      expect: {text: Blue and green., messages: [{}, {content: {$has: [{type: reasoning, text: "Both, then."}]}}, {}, {}, {}]}
    - {run: Thanks., session: s}
    - requests:
        - {wire: "${wire}", headers: "${key}"}
        - messages: [{}, {text: Looking., calls: [{input: {at: sky}}, {input: {at: grass}}]}, {text: blue}, {text: green}]
        - last: {text: Thanks.}
    - same_prefix: [0, 1, 2]

- name: signed reasoning goes back
  each:
    model: [claude-opus-5, gpt-5.6-terra, gemini-3-flash-preview, bedrock/us.anthropic.claude-opus-5, openrouter/anthropic/claude-haiku-4.5]
  env: *keys
  options: {model: "${model}", tools: [look]}
  tools: {look: read}
  replies: [*looks, Done.]
  steps:
    - run: Colours?
    - requests: [{}, {body: {$text: {$regex: '"mock(anth|open|gemi|bedr|rout)[0-9a-f]{16}'}}}]

- name: the history survives a change of provider, and the change back
  each:
    - {pair: Claude and OpenAI, from: claude-opus-5, to: gpt-5.6-terra}
    - {pair: OpenAI and Gemini, from: gpt-5.6-terra, to: gemini-3-flash-preview}
    - {pair: Gemini and Bedrock, from: gemini-3-flash-preview, to: bedrock/us.anthropic.claude-opus-5}
    - {pair: Bedrock and DeepSeek, from: bedrock/us.anthropic.claude-opus-5, to: deepseek-v4-pro}
    - {pair: OpenRouter and Claude, from: openrouter/anthropic/claude-haiku-4.5, to: claude-opus-5}
  env: *keys
  options: {model: "${from}", tools: [look]}
  tools: {look: read}
  callbacks: {look: seen}
  replies: [*looks, {reasoning: Hm., text: One.}, *looks, {reasoning: Hm., text: Two.}, Three.]
  steps:
    - {run: First., session: s, expect: {messages: {$has: [{provider: {$save: first}}]}}}
    - set_model: "${to}"
    - {run: Second., session: s, expect: {messages: {$has: [{provider: {$present: true, $not: "${first}"}}]}}}
    - set_model: "${from}"
    - {run: Third., session: s, expect: {messages: [{}, {provider: "${first}", text: Three.}]}}
    - see:
        request:
          messages: {$has: [{text: First.}, {calls: {$len: 2}}, {text: One.}, {calls: {$len: 2}}, {text: Two.}, {text: Third.}]}

- name: a model given to one call gets neither the key nor the address of the agent's
  options: {api_key: private-key, base_url: "${mock}/private", headers: {x-team: red}}
  replies: [One., Two., Three.]
  steps:
    - {run: First., session: s}
    - {run: {prompt: Second., options: {model: gpt-5.6-terra}}, session: s}
    - {run: Third., session: s}
    - requests:
        - &private {path: /private/v1/messages, headers: {x-api-key: private-key, x-team: red}}
        - {path: /v1/responses, messages: {$len: 3}, headers: {x-team: null, $text: {$not: {$contains: private-key}}}}
        - *private

- name: images and PDFs reach the model from prompts and from tools
  each: &wires
    model: [claude-opus-5, gpt-5.6-terra, gemini-2.5-pro, bedrock/us.anthropic.claude-opus-5, openrouter/openai/gpt-4o]
  env: *keys
  options: {model: "${model}", tools: [read]}
  files:
    dot.png: {base64: iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==}
    the.report.pdf: "%PDF-1.4\n1 0 obj<</Type/Catalog>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n"
  replies: [{calls: [{name: read, input: {file_path: dot.png}}]}, A dot.]
  steps:
    - run: [Compare., {type: file, path: dot.png}, {type: file, path: the.report.pdf}]
    - requests: [{last: {media: [image/png, application/pdf]}}, {last: {media: [image/png]}}]

- name: a reply that is cut off or refused returns as such, and its cut call never runs
  each: *wires
  env: *keys
  options: {model: "${model}", tools: [look]}
  tools: {look: read}
  replies:
    - {text: Let me, calls: [{name: look, raw: '{"at": "sk'}], finish: max_tokens}
    - {text: "No.", finish: refusal}
    - Fine.
  steps:
    - {run: First., session: s, expect: {stop_reason: max_tokens, text: Let me}}
    - {run: Second., session: s, expect: {stop_reason: refusal}}
    - {run: Third., session: s, expect: {stop_reason: done}}
    - all: {callback: []}

- name: a paused turn is sent back with the server's own blocks
  replies: [{text: Searching., finish: pause}, Sunny.]
  steps:
    - {run: Weather?, expect: {stop_reason: done, text: Sunny.}}
    - requests: [{}, {body: {messages: [{}, {content: [{type: text}, {type: server_tool_use, input: {query: weather}}]}]}}]

- name: Claude's requests carry a cache mark
  replies: [Hello.]
  steps:
    - run: Hi.
    - requests: [{body: {$text: {$contains: '"cache_control":{"type":"ephemeral"'}}}]

- name: a compatible server's calls run once each
  each:
    - quirk: stop with calls pending
      body: |+
        data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"look","arguments":"{\"n\":1}"}}]}}]}

        data: {"choices":[{"delta":{"tool_calls":[{"index":1,"id":"b","function":{"name":"look","arguments":"{\"n\":2}"}}]}}]}

        data: {"choices":[{"delta":{},"finish_reason":"stop"}]}

    - quirk: the id changes between chunks
      body: |+
        data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"look","arguments":"{\"n\""}}]}}]}

        data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"b","function":{"arguments":":1}"}}]}}]}

        data: {"choices":[{"delta":{"tool_calls":[{"index":1,"id":"c","function":{"name":"look","arguments":"{\"n\""}}]}}]}

        data: {"choices":[{"delta":{"tool_calls":[{"index":1,"id":"d","function":{"arguments":":2}"}}]},"finish_reason":"tool_calls"}]}

    - quirk: no index
      body: |+
        data: {"choices":[{"delta":{"tool_calls":[{"id":"a","function":{"name":"look","arguments":"{\"n\""}}]}}]}

        data: {"choices":[{"delta":{"tool_calls":[{"function":{"arguments":":1}"}}]}}]}

        data: {"choices":[{"delta":{"tool_calls":[{"id":"b","function":{"name":"look","arguments":"{\"n\":2}"}}]},"finish_reason":"tool_calls"}]}

    - quirk: neither index nor id
      body: |+
        data: {"choices":[{"delta":{"tool_calls":[{"function":{"name":"look","arguments":"{\"n\":1}"}},{"function":{"name":"look","arguments":"{\"n\":2}"}}]},"finish_reason":"tool_calls"}]}

  options: {provider: openai-compatible, model: local, base_url: "${mock}/v1", tools: [look], allow: [look]}
  tools: {look: write}
  replies: [{raw: "${body}"}, Done.]
  steps:
    - {run: Go., expect: {text: Done.}}
    - all: {callback: [{args: {input: {$exact: {n: 1}}}}, {args: {input: {$exact: {n: 2}}}}]}

- name: a route of your own is a row of data
  env: {HOUSE_KEY: house-key}
  options:
    provider: house
    providers: {house: {wire: anthropic, base_url: "${mock}/house", api_key_env: HOUSE_KEY, model: big, headers: {x-team: red}}}
  replies: [Hello.]
  steps:
    - {run: Hi., expect: {messages: [{}, {provider: house, model: big}]}}
    - requests: [{path: /house/v1/messages, model: big, headers: {x-api-key: house-key, x-team: red}}]

- name: a provider alone picks its recommended model
  options: {provider: openai}
  replies: [Hello.]
  steps:
    - run: Hi.
    - requests: [{wire: openai-responses, model: {$regex: ^gpt-}}]

- name: an unknown provider names the nearest
  options: {provider: antropic}
  steps:
    - {run: Hi., error: {code: ConfigError, message: {$contains: anthropic}}}
