# The judge can say no: each of these must fail, and for its own reason.

- name: a wrong result
  only: &wire [wire]
  fails_with: at $.text
  replies: [Hello.]
  steps: [{run: Hi., expect: {text: Goodbye.}}]

- name: an error that was not expected
  only: *wire
  fails_with: unexpected "ProviderError"
  replies: [{error: auth}]
  steps: [{run: Hi.}]

- name: an error that did not come
  only: *wire
  fails_with: expected the error
  replies: [Hello.]
  steps: [{run: Hi., error: ProviderError}]

- name: a misspelt step
  only: *wire
  fails_with: exactly one verb
  steps: [{run: Hi., expects: {text: Hello.}}]

- name: a reply that was not used
  only: *wire
  fails_with: 1 replies were not used
  replies: [Hello., Spare.]
  steps: [{run: Hi.}]

- name: a request that the mock rejected
  only: *wire
  fails_with: 1 requests were rejected
  steps: [{run: Hi., error: ProviderError}]

- name: a message that breaks the schema
  only: *wire
  fails_with: the client broke the protocol
  steps: [{client: session/usage, error: InvalidRequest}]

- name: a prefix that changed
  only: *wire
  fails_with: request 1 has
  replies: [One., Two.]
  steps: [{run: First.}, {run: Second.}, {same_prefix: [0, 1]}]

- name: a failed step inside a callback
  only: *wire
  fails_with: in the callback `look`
  options: {tools: [look]}
  tools: {look: read}
  callbacks: {look: {do: [{files: {missing.txt: x}}]}}
  replies: [{calls: [{name: look}]}]
  steps: [{run: Hi.}]

- name: a process that is left behind
  only: *wire
  fails_with: "running: sleep 30"
  deadline: 3
  steps: [{shell: sleep 30 > /dev/null 2>&1 &}]

- name: a request for another host
  only: *wire
  fails_with: meant for another host, 127.0.0.2
  options: {base_url: "http://127.0.0.2:${mock_port}", max_retries: 0}
  steps: [{run: Hi., error: ProviderError}]
