// Fix a project's failing test, and show the work as it happens.

import { Agent } from "snaffle";
import { offline, project } from "./sample.js";

const test = { name: "bash", input: { command: "python3 -m unittest" } };
const edit = {
  name: "edit",
  input: {
    file_path: "invoice.py",
    old_string: "    share = cents // people\n    return [share] * people",
    new_string: "    return [(cents + i) // people for i in reversed(range(people))]",
  },
};

await using agent = new Agent({
  script: offline(test, [edit, test], { expect: { contains: ["OK"] }, text: "No cent is lost now." }),
  cwd: project(),
  store: "memory",
  // The rule matters only where there is no sandbox; inside one, commands need no approval.
  allow: ["bash(python3 -m unittest*)"],
});

for await (const event of agent.stream("Run `python3 -m unittest`, and fix what fails.")) {
  if (event.type === "text_delta") process.stdout.write(event.text);
  if (event.type === "tool_started") console.log(`[${event.tool}]`);
}
console.log();

// Output:
// [bash]
// [edit]
// [bash]
// No cent is lost now.
