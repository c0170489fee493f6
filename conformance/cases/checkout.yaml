- name: a local session has nothing to check out
  steps:
    - client: {method: session/checkout, params: {folder: copy}}
      session: s
      error: {code: ConfigError, message: {$contains: "${workspace}"}}
