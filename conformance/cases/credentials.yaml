# Where keys come from, where they never go, and logging in.

- name: the option beats the environment, which beats the store
  files: &stored {~/.config/snaffle/credentials.json: {json: {anthropic: {type: api_key, key: stored-key}}, mode: 0o600}}
  agents:
    option: {options: {api_key: option-key}}
    store: {options: {env: {ANTHROPIC_API_KEY: ""}}}
  replies: [{text: Hello., times: 3}]
  steps:
    - {run: Hi., agent: option}
    - run: Hi.
    - {run: Hi., agent: store}
    - requests: [{headers: {x-api-key: option-key}}, {headers: {x-api-key: test-anthropic-key}}, {headers: {x-api-key: stored-key}}]

- name: a missing key names every way to give one
  env: &keyless {ANTHROPIC_API_KEY: null}
  steps:
    - {run: Hi., error: {code: ConfigError, message: {$contains: [api_key, ANTHROPIC_API_KEY, snaffle login]}}}

- name: an empty api_key does not fall back on another key
  options: {api_key: ""}
  steps:
    - {run: Hi., error: {code: ConfigError, message: {$contains: api_key}}}

- name: the caller's store stays reachable when HOME changes, unless that is switched off
  env: *keyless
  files: *stored
  options: {env: {HOME: "${root}/elsewhere"}}
  agents:
    apart: {from: a, options: {inherit_credentials: false}}
    isolated: {options: {config: false}}
  replies: [Hello.]
  steps:
    - run: Hi.
    - requests: [{headers: {x-api-key: stored-key}}]
    - {run: Hi., agent: apart, error: ConfigError}
    - {run: Hi., agent: isolated, error: ConfigError}

- name: a key is in no file, result or error, even when the service repeats it
  options: {api_key: very-private-key, session_dir: "${root}/sessions"}
  replies:
    - Hello.
    - {status: 401, raw: '{"type":"error","error":{"type":"authentication_error","message":"bad key very-private-key"}}'}
  steps:
    - {run: Hi., session: s, expect: &clean {$text: {$not: {$contains: very-private-key}}}}
    - {run: Again., session: s, error: {$all: [{kind: auth}, *clean]}}
    - shell: grep -rq Hello. ../sessions && ! grep -rq very-private-key ..

- name: a key does not follow a redirect
  options: {max_retries: 0}
  replies: [{status: 307, raw: "", headers: {location: "${mock}/elsewhere"}}]
  steps:
    - {run: Hi., error: ProviderError}
    - all: {page: []}

- name: a pasted key is stored privately, used, and forgotten at logout
  env: *keyless
  options: {credentials: "${root}/keys.json"}
  replies: [Hello.]
  steps:
    - {login_providers: , expect: {providers: {$has: [{id: anthropic, status: available, logged_in: false}]}}}
    - login_challenge: anthropic
      expect: {$save: challenge, auth_url: {$regex: "^https://"}, prompt_message: {$len: {$gt: 0}}}
    - complete_login: {challenge: "${challenge}", value: pasted-key}
      expect: {provider: anthropic, path: "${root}/keys.json"}
    - files: {../keys.json: {mode: 0o600}}
    - {login_providers: , expect: {providers: {$has: [{id: anthropic, logged_in: true}]}}}
    - run: Hi.
    - requests: [{headers: {x-api-key: pasted-key}}]
    - client: {method: login/logout, params: {provider: anthropic}}
    - {run: Hi., error: ConfigError}

- name: a login that cannot be used is listed with its reason, and refused
  steps:
    - login_providers:
      expect: {providers: {$has: [{id: claude-subscription, status: coming_soon, reason: {$len: {$gt: 0}}}]}}
    - {login_challenge: claude-subscription, error: LoginError}
    - complete_login:
        challenge: {id: made-up, provider: claude-subscription, auth_url: "", prompt_message: ""}
        value: token
      error: LoginError

- name: OpenRouter's code is exchanged with its verifier
  options: {model: openrouter/openai/gpt-4o}
  pages: [{path: /api/v1/auth/keys, method: POST, body: {key: sk-or-issued}}]
  replies: [Hello.]
  steps:
    - {login_challenge: openrouter, expect: {$save: challenge, auth_url: {$contains: code_challenge_method=S256}}}
    - complete_login: {challenge: "${challenge}", value: "http://localhost/callback?code=granted"}
    - all: {page: [{body: {$json: {code: granted, code_verifier: {$len: {$gt: 42}}}}}]}
    - run: Hi.
    - requests: [{headers: {authorization: Bearer sk-or-issued}}]

- name: a ChatGPT sign-in refuses an address from another attempt
  steps:
    - {login_challenge: codex, expect: {$save: challenge, auth_url: {$contains: client_id=dynamic_agent_client}}}
    - complete_login: {challenge: "${challenge}", value: "http://127.0.0.1/auth/callback?code=c&state=other&client_id=x"}
      error: LoginError
    - all: {page: []}

- name: an expired ChatGPT token is renewed once for two processes, and the plan's rules are kept
  files:
    ~/.config/snaffle/credentials.json:
      mode: 0o600
      json:
        codex: {type: chatgpt, client_id: c, access_token: chatgpt-old, refresh_token: first, expires_at: 1, issuer: "${mock}"}
  options: &codex {provider: codex, max_tokens: 2000}
  agents: {b: {process: other, options: *codex}}
  pages: [{path: /api/accounts/oauth/token, hold: token, body: {access_token: chatgpt-new, refresh_token: second}}]
  replies: [{text: Hello., times: 2}]
  steps:
    - {run: {prompt: Hi., options: {base_url: "${mock}/v1"}}, as: one}
    - {run: {prompt: Hi., options: {base_url: "${mock}/v1"}, on_notification: watch}, agent: b, as: two}
    - see: {page: {}}
    - see: {callback: {name: watch, args: {type: reply_started}}}
    - release: token
    - join: one
    - join: two
    - all: {page: [{form: {grant_type: refresh_token, refresh_token: first}}]}
    - requests: {$each: {headers: {authorization: Bearer chatgpt-new}}}
    - files: {~/.config/snaffle/credentials.json: {$json: {codex: {refresh_token: second}}}}

- name: Bedrock signs with the AWS keys when there is no token
  env: {AWS_BEARER_TOKEN_BEDROCK: null, AWS_ACCESS_KEY_ID: AKIDEXAMPLE, AWS_SECRET_ACCESS_KEY: example-secret}
  options: {model: "bedrock/us.amazon.nova-micro-v1:0"}
  replies: [Hello.]
  steps:
    - run: Hi.
    - requests:
        - path: /model/us.amazon.nova-micro-v1%3A0/converse-stream
          headers: {authorization: {$regex: '^AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE/\d{8}/us-east-1/bedrock/'}}

- name: Vertex uses application default credentials
  each:
    - {model: gemini-2.5-pro, path: "publishers/google/models/gemini-2.5-pro:streamGenerateContent"}
    - {model: claude-opus-5, path: "publishers/anthropic/models/claude-opus-5:streamRawPredict"}
  env: {GOOGLE_APPLICATION_CREDENTIALS: "${home}/adc.json", GOOGLE_CLOUD_PROJECT: shop, GOOGLE_CLOUD_LOCATION: global}
  files:
    ~/adc.json: {json: {type: authorized_user, client_id: c, client_secret: s, refresh_token: r, token_uri: "${mock}/token"}}
  options: {provider: vertex, model: "${model}"}
  pages: [{path: /token, body: {access_token: google-token, expires_in: 3600}}]
  replies: [Hello.]
  steps:
    - run: Hi.
    - requests: [{path: {$contains: [/projects/shop/locations/global/, "${path}"]}, headers: {authorization: Bearer google-token}}]
