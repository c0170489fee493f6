# What is carried out is exactly the plan that someone read.

- name: a plan is proposed, read and approved by another process, and carried out once
  options: &plan {permission_mode: plan}
  agents: {b: {process: other, options: *plan}}
  replies:
    - calls: [&write {name: write, input: {file_path: new.txt, content: x}}]
    - 1. Write new.txt.
    - calls: [*write]
    - Written.
  steps:
    - {run: Plan it., session: s, expect: {denials: [{tool: write}]}}
    - {propose_plan: , expect: &saved {plan_id: {$save: plan}}}
    - files: {new.txt: null}
    - {get_plan: "${plan}", agent: b, expect: {text: 1. Write new.txt.}}
    - {approve_plan: "${plan}", agent: b, expect: {text: Written., denials: []}}
    - files: {new.txt: x}
    - {approve_plan: "${plan}", error: {code: PlanRefused, message: {$contains: already}}}
    - same_prefix: [0, 1, 2, 3]

- name: a plan that was never fetched is refused, and plan mode holds
  options: *plan
  replies: [The plan., {calls: [*write]}, Denied.]
  steps:
    - &propose {propose_plan: Plan it., expect: *saved}
    - {approve_plan: "${plan}", error: {code: PlanRefused, message: {$contains: never fetched}}}
    - {run: Do it anyway., session: s, expect: {denials: [{tool: write}]}}

- name: a plan that changed is refused
  options: *plan
  replies: [The plan., Another plan.]
  steps:
    - *propose
    - &fetch {get_plan: "${plan}", expect: {text: The plan.}}
    - {run: Change it., session: s}
    - {approve_plan: "${plan}", error: {code: PlanRefused, message: {$contains: changed}}}

- name: a plan that expired is refused
  options: *plan
  replies: [The plan.]
  steps:
    - {propose_plan: {prompt: Plan it., expires_in: 0.001}, expect: *saved}
    - *fetch
    - shell: sleep 0.002
    - {approve_plan: "${plan}", error: {code: PlanRefused, message: {$contains: expired}}}

- name: a plan belongs to its session
  options: *plan
  replies: [The plan.]
  steps:
    - *propose
    - *fetch
    - {get_plan: "${plan}", session: t, error: PlanRefused}
    - {approve_plan: "${plan}", session: t, error: PlanRefused}

- name: there is no plan outside plan mode, before a reply, or in half a reply
  agents: {b: {from: a, options: *plan}}
  replies: [Hello., {text: 1. First, finish: max_tokens}]
  steps:
    - {run: Hi., session: s}
    - {propose_plan: , error: {code: PlanRefused, message: {$contains: plan mode}}}
    - {propose_plan: , agent: b, session: t, error: PlanRefused}
    - {propose_plan: Plan it., agent: b, session: t, error: PlanRefused}

- name: the approval chooses the mode to go on in
  options: *plan
  replies: [The plan., {calls: [*write]}, Denied.]
  steps:
    - *propose
    - *fetch
    - {approve_plan: {plan_id: "${plan}", permission_mode: ask}, expect: {denials: [{tool: write}]}}

- name: an approval that the store cut short can be given again
  options: {permission_mode: plan, store: host}
  callbacks: {store/append: [{}, {}, {}, {}, {}, {}, {}, {raise: disk full}, {}]}
  replies: [The plan., Done.]
  steps:
    - *propose
    - *fetch
    - {approve_plan: "${plan}", error: StoreError}
    - see: {callback: {name: store/append, args: {entries: {$has: [{$contains: '"state":"approved"'}]}}}}
    - {approve_plan: "${plan}", expect: {text: Done.}}
