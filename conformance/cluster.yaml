- why: x
  cases: ["* [host]", "* [memory]"]
