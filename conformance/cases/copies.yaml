# Copies of an agent, made with `with_options`.

- name: a key does not follow a copy to another provider
  options: {model: claude-opus-5, api_key: own-key}
  agents:
    same: {from: a, options: {model: claude-sonnet-4-5}}
    other: {from: a, options: {model: gpt-5.6-terra}}
    back: {from: other, options: {model: claude-opus-5}}
  replies: [One., Two., Three.]
  steps:
    - {run: Hi, agent: same}
    - {run: Hi, agent: other}
    - {run: Hi, agent: back}
    - requests:
        - {model: claude-sonnet-4-5, headers: {x-api-key: own-key}}
        - {model: gpt-5.6-terra, headers: {authorization: Bearer test-openai-key}}
        - {model: claude-opus-5, headers: {x-api-key: own-key}}
