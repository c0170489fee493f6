//! A simple command, and the commands inside it: `env`, `timeout`, `sudo`, `sh -c`, `xargs`, `find -exec`.

use super::{
    Effect, Part, Shell, Use, removal,
    words::{Word, has_flag, join},
};

pub(super) const SCRIPT_ON_STDIN: &str = "runs a script from its input";
const KEYWORDS: &str = "! { } case do done elif else esac fi for function if select then until while";
const UNKNOWN_COMMAND: &str = "runs a command that is only known when it runs";

/// A program that runs the rest of its arguments.
struct Wrapper {
    name: &'static str,
    /// Its flags that stand alone, and those that take a value. Any other makes the command unclear.
    flags: &'static str,
    valued: &'static str,
    /// How many arguments of its own come before the command.
    operands: usize,
    effect: Effect,
}

const fn wrapper(name: &'static str, flags: &'static str, valued: &'static str, effect: Effect) -> Wrapper {
    Wrapper { name, flags, valued, operands: 0, effect }
}

const WRAPPERS: &[Wrapper] = &[
    wrapper("builtin", "", "", Effect::ReadOnly),
    wrapper("busybox", "", "", Effect::Ordinary),
    wrapper("command", "-p", "", Effect::ReadOnly),
    wrapper("coproc", "", "", Effect::Ordinary),
    wrapper("doas", "-n", "-u", Effect::Unclear),
    wrapper("env", "- -i --ignore-environment", "-u --unset -C --chdir", Effect::ReadOnly),
    wrapper("exec", "-c -l", "-a", Effect::Ordinary),
    Wrapper { operands: 1, ..wrapper("flock", "-n -s -x -o", "-w -E", Effect::Ordinary) },
    wrapper("ionice", "-t", "-c -n", Effect::Ordinary),
    wrapper("nice", "", "-n --adjustment", Effect::ReadOnly),
    wrapper("nohup", "", "", Effect::ReadOnly),
    wrapper("setsid", "-c -f -w --fork --wait", "", Effect::Ordinary),
    wrapper("stdbuf", "", "-i -o -e", Effect::ReadOnly),
    wrapper("sudo", "-E -H -n -S -k -b -i -s", "-u -g -p --user", Effect::Unclear),
    wrapper("time", "-p -v", "-f", Effect::ReadOnly),
    Wrapper {
        operands: 1,
        ..wrapper("timeout", "-v --foreground --preserve-status", "-k -s --kill-after --signal", Effect::ReadOnly)
    },
    wrapper(
        "xargs",
        "-0 -r -t -x -r0 -0r -i --null --no-run-if-empty",
        "-I -n -P -L -d -s -E --max-args --max-procs --delimiter",
        Effect::ReadOnly,
    ),
];

impl Wrapper {
    /// Its own arguments and the command, or `None` at a flag that we do not know.
    fn split<'a>(&self, args: &'a [Word]) -> Option<(&'a [Word], &'a [Word])> {
        let mut at = 0;
        while let Some(flag) = args.get(at).map(|arg| arg.text.as_str()).filter(|text| text.starts_with('-')) {
            let valued = self.valued.split_whitespace().find(|valued| flag.starts_with(valued));
            let stands_alone = flag == "--" || self.flags.split_whitespace().any(|known| known == flag);
            at += if stands_alone || valued? != flag { 1 } else { 2 };
            if flag == "--" {
                break;
            }
        }
        Some(args.split_at(args.len().min(at + self.operands)))
    }
}

impl Shell<'_> {
    /// Adds the parts for one simple command.
    pub(super) fn run(&mut self, assignments: &[String], words: &[Word]) {
        self.spent += words.len();
        let Some((program, args)) = words.split_first().filter(|_| self.spent <= super::BUDGET) else {
            return self.parts.push(Part::construct(&assignments.join(" "), Effect::Ordinary, ""));
        };
        let (folder, name) = program.text.rsplit_once('/').unwrap_or(("/bin", &program.text));
        let mut part = described(assignments, words, name);
        let is_harmless = |assignment: &String| {
            let (name, value) = assignment.split_once('=').unwrap_or_default();
            (name.starts_with("LC_") || matches!(name, "LANG" | "TZ" | "NO_COLOR")) && !value.contains(['/', '$', '`'])
        };
        // A `./ls` is not `ls`, and a variable such as LD_PRELOAD can make any program do anything.
        let is_genuine = matches!(folder, "/bin" | "/usr/bin") && assignments.iter().all(is_harmless);

        let mut inner = Vec::new();
        match name {
            _ if !program.known || program.glob.is_some() => unknown(&mut part, UNKNOWN_COMMAND),
            // As a program's name, a keyword shows that the grammar lost its way, as it does after `!` and `time`.
            _ if KEYWORDS.split(' ').any(|keyword| keyword == name) => unknown(&mut part, super::syntax::UNPARSED),
            "command" if args.first().is_some_and(|flag| matches!(flag.text.as_str(), "-v" | "-V")) => {}
            "sh" | "bash" | "dash" | "zsh" | "ksh" | "ash" | "su" => self.shell(&mut part, name, args),
            "eval" | "watch" => {
                let own = args.iter().take_while(|arg| arg.is_flag() || arg.text.parse::<f32>().is_ok()).count();
                self.inline_script(&mut part, &args[own..]);
            }
            "trap" => self.inline_script(&mut part, &args[..args.len().min(1)]),
            "find" => inner = self.find(&mut part, args),
            _ => match WRAPPERS.iter().find(|wrapper| wrapper.name == name) {
                Some(wrapper) => self.wrapped(&mut part, wrapper, assignments, args),
                None => self.program(&mut part, name, args),
            },
        }
        if !is_genuine {
            part.raise(Effect::Ordinary, "");
            part.is_file_command = false;
        }
        self.parts.push(part);
        inner.iter().for_each(|words| self.nested(name, |shell| shell.run(&[], words)));
    }

    fn wrapped(&mut self, part: &mut Part, wrapper: &Wrapper, assignments: &[String], args: &[Word]) {
        part.raise(wrapper.effect, "runs a command as another user");
        let Some((own, mut command)) = wrapper.split(args) else {
            return unknown(part, "has an option that hides which command it runs");
        };
        if own.iter().any(|word| !word.known) {
            part.raise(Effect::Ordinary, "");
        }
        let mut assignments = assignments.to_vec();
        while let [first, rest @ ..] = command
            && first.text.split_once('=').is_some_and(|(name, _)| !name.contains(['$', '/', '`']))
        {
            assignments.push(first.text.clone());
            command = rest;
        }
        // The assignments go with the inner command, so a rule has to allow them there.
        let mut command = command.to_vec();
        if wrapper.name == "xargs" && !command.is_empty() {
            let after = |at: usize| own.get(at + 1).map_or("", |word| word.text.as_str());
            let mark = own.iter().enumerate().find_map(|(at, word)| match word.text.as_str() {
                "-i" => Some("{}"),
                "-I" => Some(after(at)),
                flag => flag.strip_prefix("-I"),
            });
            command.iter_mut().for_each(|word| word.known &= !mark.is_some_and(|mark| word.text.contains(mark)));
            command.push(Word::unknown("…"));
        }
        let before = self.here.clone();
        self.lost |= wrapper.name == "env" && has_flag(own, "-C --chdir");
        if command.is_empty() {
            part.may_stray = true;
        } else {
            self.nested(wrapper.name, |shell| shell.run(&assignments, &command));
        }
        if self.here != before {
            self.forget_cd();
        }
    }

    fn shell(&mut self, part: &mut Part, name: &str, args: &[Word]) {
        let mut own = 0;
        while let Some(flag) = args.get(own).filter(|arg| arg.text.starts_with(['-', '+'])) {
            own += 1 + usize::from(flag.text.ends_with(['o', 'O']) || flag.text.ends_with("file"));
        }
        let (flags, rest) = args.split_at(own.min(args.len()));
        let plain = |flag: &Word| flag.known && flag.text.bytes().all(|byte| b"-ceu".contains(&byte));
        if !matches!(name, "sh" | "bash") || !flags.iter().all(plain) {
            part.raise(Effect::Ordinary, "");
        }
        match rest.first() {
            Some(script) if has_flag(flags, "-c") => {
                if !script.known {
                    unknown(part, UNKNOWN_COMMAND);
                }
                self.nested(name, |shell| shell.script(&script.text));
            }
            _ if name == "su" => unknown(part, "runs a command as another user"),
            _ if flags.iter().any(|flag| flag.text == "--version") => {}
            Some(file) if !has_flag(flags, "-s") && !file.text.starts_with("<(") && !file.text.starts_with("/dev/") => {
                self.program(part, name, rest);
            }
            _ => unknown(part, SCRIPT_ON_STDIN),
        }
    }

    fn inline_script(&mut self, part: &mut Part, words: &[Word]) {
        part.raise(Effect::Ordinary, "");
        if words.iter().any(|word| !word.known) {
            unknown(part, UNKNOWN_COMMAND);
        }
        self.nested("eval", |shell| shell.script(&join(words)));
    }

    /// Judges `find` itself, and gives the commands that it runs.
    fn find(&mut self, part: &mut Part, args: &[Word]) -> Vec<Vec<Word>> {
        let options = args.iter().take_while(|arg| matches!(arg.text.as_str(), "-H" | "-L" | "-P" | "--")).count();
        let is_start = |arg: &&Word| !arg.is_flag() && !matches!(arg.text.as_str(), "(" | "!");
        let (starts, mut rest) = args[options..].split_at(args[options..].iter().take_while(is_start).count());
        let starts = if starts.is_empty() { &[Word::plain(".")][..] } else { starts };
        starts.iter().for_each(|start| self.uses(part, start, Use::Read));
        part.may_stray |= options > 0;
        if args.iter().any(|arg| !arg.known) {
            part.raise(Effect::Ordinary, "");
        }

        let (mut commands, mut tests) = (Vec::<Vec<Word>>::new(), Vec::new());
        while let [word, after @ ..] = rest {
            rest = after;
            match word.text.as_str() {
                "-exec" | "-execdir" | "-ok" | "-okdir" => {
                    let ends = |at: &usize| rest[*at].text == ";" || *at > 0 && join(&rest[at - 1..=*at]) == "{} +";
                    let end = (0..rest.len()).find(ends).unwrap_or(rest.len());
                    // A file found may be a link, and -execdir runs elsewhere.
                    part.may_stray = true;
                    let found = removal::found_by(&tests);
                    let fill = |word: &Word| match word.text.as_str() {
                        "{}" => found.clone(),
                        text => Word { known: word.known && !text.contains("{}"), ..word.clone() },
                    };
                    commands.push(rest[..end].iter().map(fill).collect());
                    rest = rest.get(end + 1..).unwrap_or_default();
                    self.spent += tests.len();
                }
                "-delete" if removal::found_by(&tests).known => part.raise(Effect::Ordinary, ""),
                "-delete" => {
                    part.raise(Effect::Destructive, "deletes files in bulk");
                    if tests.is_empty() && starts.iter().any(|start| self.is_vital(start)) {
                        part.raise(Effect::RedLine, removal::WIPES);
                    }
                }
                "-fprint" | "-fprint0" | "-fprintf" | "-fls" => part.raise(Effect::Ordinary, ""),
                test => {
                    part.may_stray |= test.contains("newer") || test.starts_with(['/', '~']) || test.contains("..");
                    part.may_stray |= matches!(test, "-follow" | "-files0-from" | "-samefile" | "-L" | "-H");
                    tests.push(test);
                }
            }
        }
        commands
    }
}

/// A part with its names filled in.
fn described(assignments: &[String], words: &[Word], name: &str) -> Part {
    let typed = join(words);
    let command = assignments.iter().map(|assignment| format!("{assignment} ")).collect::<String>() + &typed;
    let short = format!("{name}{}", &typed[words[0].text.len()..]);
    let known = words.iter().position(|word| !word.known);
    let known_start = known.map(|at| if at == 0 { String::new() } else { format!("{name} {} ", join(&words[1..at])) });
    let known_start = known_start.map(|start| start.replace("  ", " "));
    let mut spellings = vec![command.clone(), typed, short];
    spellings.dedup();
    Part { command: Some(command), spellings, known_start, ..Part::default() }
}

fn unknown(part: &mut Part, why: &'static str) {
    part.raise(Effect::Unclear, why);
    part.known_start = Some(String::new());
}
