//! Walks bash's parse tree. Only listed constructs can be read-only, and wherever the grammar is known to read text
//! otherwise than bash does, the command counts as unclear.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::{Effect, MAX_COMMAND_BYTES, MAX_DEPTH, Part, Shell, words::Word};

pub(super) const UNPARSED: &str = "could not be parsed with certainty (write it more plainly)";

/// Constructs that do nothing but run what is inside them.
const TRANSPARENT: &[&str] = &[
    "program",
    "pipeline",
    "subshell",
    "negated_command",
    "if_statement",
    "elif_clause",
    "else_clause",
    "do_group",
    "process_substitution",
    "string",
    "concatenation",
    "simple_expansion",
    "variable_assignments",
    "herestring_redirect",
];

fn parse(source: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
    // Recovery from syntax errors can take time out of all proportion.
    let deadline = Instant::now() + Duration::from_secs(3);
    let mut in_time =
        |_: &ParseState| if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let options = ParseOptions::new().progress_callback(&mut in_time);
    parser.parse_with_options(&mut |at, _| source.as_bytes().get(at..).unwrap_or_default(), None, Some(options))
}

pub(super) fn text<'a>(node: Node, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}

pub(super) fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

/// Whether text that the grammar took as plain holds a substitution or an expansion that bash would act on.
pub(super) fn hides_code(text: &str) -> bool {
    let text = text.replace("\\\\", "").replace("\\\n", "").replace("\\`", "_").replace("\\$", "_");
    ["`", "$(", "${", "$["].iter().any(|opening| text.contains(opening))
}

/// Whether a line is continued in mid-word, outside quotes. The grammar ends the word there, and bash does not.
fn continues_a_word(tree: &Tree, source: &str) -> bool {
    let mut suspects = source.match_indices("\\\n").filter(|(at, _)| !source[..*at].ends_with([' ', '\t']));
    let is_quoted = |(at, _): (usize, &str)| {
        let kind = tree.root_node().descendant_for_byte_range(at, at + 1).map_or("", |node| node.kind());
        kind.contains("string") || kind.starts_with("heredoc_") && kind != "heredoc_redirect"
    };
    !suspects.by_ref().take(1000).all(is_quoted) || suspects.next().is_some()
}

/// Whether the grammar stepped over text between a node's children that means something to bash.
fn skips_text(node: Node, source: &str) -> bool {
    let pieces: Vec<_> = node.children(&mut node.walk()).collect();
    pieces.windows(2).any(|pair| {
        let gap = source.get(pair[0].end_byte()..pair[1].start_byte()).unwrap_or("?").replace("\\\n", "");
        let only = |blanks: &[char]| gap.trim_matches(blanks).is_empty();
        match node.kind() {
            "string" | "expansion" | "heredoc_redirect" => hides_code(&gap),
            "variable_assignment" | "concatenation" | "simple_expansion" => !gap.is_empty(),
            "command" => !only(&[' ', '\t']) || gap.is_empty() && !pair[1].kind().ends_with("redirect"),
            // The grammar drops the dash of `python - <<EOF`.
            "redirected_statement" if pair[1].kind() == "heredoc_redirect" && gap == " - " => false,
            "file_redirect" | "herestring_redirect" | "redirected_statement" | "declaration_command" => {
                !only(&[' ', '\t'])
            }
            _ => !only(&[' ', '\t', '\n']),
        }
    })
}

impl Shell<'_> {
    /// Analyses a command line, or the script that one passes to a shell.
    pub(super) fn script(&mut self, source: &str) {
        self.spent += source.len() / 16;
        let tree = (source.len() <= MAX_COMMAND_BYTES && self.spent <= super::BUDGET).then(|| parse(source)).flatten();
        let Some(tree) = tree else {
            let why = "is too long to check (the limit is 256 kB); use the write tool for long text";
            return self.parts.push(Part::construct(source, Effect::OverLimit, why));
        };
        // The grammar takes some of these for spaces, and `$\` before a line end for a plain dollar sign.
        let odd = source.contains(|c: char| c.is_control() && c != '\n' && c != '\t') || source.contains("$\\\n");
        if odd || tree.root_node().has_error() || continues_a_word(&tree, source) || source.starts_with('\u{feff}') {
            self.unclear(source, UNPARSED);
        }
        self.visit(tree.root_node(), source, &[]);
    }

    pub(super) fn unclear(&mut self, source: &str, why: &'static str) {
        self.parts.push(Part { known_start: Some(String::new()), ..Part::construct(source, Effect::Unclear, why) });
    }

    pub(super) fn unparsed(&mut self, source: &str) {
        self.unclear(source, UNPARSED);
    }

    /// Runs `step` one level deeper, unless that is past the limit.
    pub(super) fn nested(&mut self, source: &str, step: impl FnOnce(&mut Self)) {
        if self.depth == MAX_DEPTH {
            return self.parts.push(Part::construct(source, Effect::OverLimit, "nests too deeply to check"));
        }
        self.depth += 1;
        step(self);
        self.depth -= 1;
    }

    /// `trailing` is the words after a redirection, which belong to the last command of `node`.
    pub(super) fn visit(&mut self, node: Node, source: &str, trailing: &[Node]) {
        if skips_text(node, source) {
            self.unparsed(text(node, source));
        }
        self.nested(text(node, source), |shell| match node.kind() {
            "command" => shell.command(node, source, trailing),
            "redirected_statement" => shell.redirected(node, source),
            "file_redirect" => shell.redirect(node, source),
            "heredoc_redirect" => shell.heredoc(node, source),
            "list" if node.child(1).is_some_and(|operator| operator.kind() == "&&") => {
                let children = children(node);
                for child in &children {
                    shell.visit(*child, source, if Some(child) == children.last() { trailing } else { &[] });
                }
            }
            "test_command" if shell.file_test(node, source) => {}
            _ => shell.construct(node, source, trailing),
        });
    }

    fn construct(&mut self, node: Node, source: &str, trailing: &[Node]) {
        let (kind, whole) = (node.kind(), text(node, source));
        let named = |name| node.child_by_field_name(name).map_or("", |child| text(child, source));
        // By convention these are the script's own, while variables such as PATH change what later commands do.
        let is_local = |name: &str| name.bytes().all(|byte| byte.is_ascii_lowercase());
        let harmless = match kind {
            "comment" => {
                let before = &source[..node.start_byte()];
                let stands_alone = before.is_empty() || before.ends_with([' ', '\t', '\n', ';', '&', '|', '(']);
                if !stands_alone || before.get(..before.len().saturating_sub(1)).is_some_and(|b| b.ends_with('\\')) {
                    self.unparsed(whole);
                }
                true
            }
            "command_substitution" => {
                // Inside backquotes, bash removes a level of escapes, and ends at the next one even if it is quoted.
                let inside = whole.trim_start().strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
                if inside.is_some_and(|inside| inside.contains(['\\', '`', '#'])) {
                    self.unparsed(whole);
                }
                !whole.trim_start().starts_with("$((")
            }
            "raw_string" | "variable_name" | "special_variable_name" | "list" => true,
            "ansi_c_string" => {
                if whole.contains("\\'") {
                    self.unparsed(whole);
                }
                true
            }
            "test_command" => {
                // The grammar reads these as comparisons, where bash runs a command or opens a file.
                if whole.contains("<(")
                    || whole.contains(">(")
                    || !whole.starts_with("[[") && whole.contains(['<', '>'])
                {
                    self.unparsed(whole);
                }
                false
            }
            "compound_statement" => whole.starts_with('{'),
            "expansion" => whole.trim_matches(['$', '{', '}']).bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_'),
            "for_statement" => is_local(named("variable")),
            "variable_assignment" => is_local(named("name")),
            "function_definition" => {
                let (name, body) = (named("name"), named("body").replace([' ', '\t'], ""));
                if body.contains(&format!("{name}|{name}&")) {
                    self.parts.push(Part::construct(whole, Effect::RedLine, "is a fork bomb"));
                }
                false
            }
            _ if node.named_child_count() == 0 => {
                if hides_code(whole) {
                    self.unparsed(whole);
                }
                matches!(kind, "word" | "number" | "string_content" | "string" | "program" | "test_operator")
            }
            _ => TRANSPARENT.contains(&kind),
        };
        if !harmless {
            let mut part = Part::construct(whole, Effect::Ordinary, "");
            if matches!(kind, "declaration_command" | "unset_command" | "variable_assignment" | "test_command") {
                (part.command, part.spellings) = (Some(whole.into()), vec![whole.into()]);
            }
            self.parts.push(part);
        }

        let repeats =
            usize::from(kind.ends_with("for_statement") || matches!(kind, "while_statement" | "function_definition"));
        let (children, before) = (children(node), self.here.clone());
        self.loops += repeats;
        for child in &children {
            self.visit(*child, source, if Some(child) == children.last() { trailing } else { &[] });
            if self.here != before {
                self.forget_cd();
            }
        }
        self.loops -= repeats;
    }

    fn command(&mut self, node: Node, source: &str, trailing: &[Node]) {
        let (mut assignments, mut nodes, mut redirects) = (Vec::new(), Vec::new(), Vec::new());
        for child in children(node) {
            match child.kind() {
                "variable_assignment" => {
                    assignments.push(text(child, source).to_owned());
                    if skips_text(child, source) {
                        self.unparsed(text(child, source));
                    }
                    children(child).into_iter().for_each(|inner| self.visit(inner, source, &[]));
                }
                "command_name" => nodes.extend(child.named_child(0)),
                "file_redirect" | "herestring_redirect" | "subshell" | "comment" => {
                    redirects.push(child);
                    self.visit(child, source, &[]);
                }
                _ => nodes.push(child),
            }
        }
        let mut words = Vec::new();
        for word in nodes.iter().chain(trailing) {
            self.visit(*word, source, &[]);
            words.extend(self.expand(*word, source));
        }
        self.run(&assignments, &words);
        redirects.into_iter().for_each(|redirect| self.feeds_a_shell(redirect, source));
    }

    /// Takes `[ -f file ]` as the command that it is. Other tests can evaluate arithmetic, which can run code.
    fn file_test(&mut self, node: Node, source: &str) -> bool {
        let [test] = children(node)[..] else { return false };
        let [operator, operand] = children(test)[..] else { return false };
        let is_simple =
            matches!(operand.kind(), "word" | "string" | "raw_string") && !text(node, source).contains('\n');
        if test.kind() != "unary_expression" || operator.kind() != "test_operator" || !is_simple {
            return false;
        }
        self.visit(operand, source, &[]);
        let mut words = vec![Word::plain("test"), Word::plain(text(operator, source))];
        words.extend(self.expand(operand, source));
        self.run(&[], &words);
        true
    }
}
