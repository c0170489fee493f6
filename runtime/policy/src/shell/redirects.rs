//! Redirections and here-documents.

use tree_sitter::Node;

use super::{
    Effect, Part, Shell, Use,
    syntax::{children, hides_code, text},
};

impl Shell<'_> {
    pub(super) fn redirected(&mut self, node: Node, source: &str) {
        let body = node.child_by_field_name("body");
        let redirects: Vec<_> = children(node).into_iter().filter(|child| Some(*child) != body).collect();
        let trailing: Vec<_> = redirects.iter().flat_map(|redirect| words_after(*redirect)).collect();
        if !trailing.is_empty() {
            // In sh, unlike bash, the words after `&>file` are a new command.
            self.parts.push(Part::construct(text(node, source), Effect::Ordinary, ""));
        }
        let before = self.here.clone();
        match body {
            Some(body) => self.visit(body, source, &trailing),
            None if trailing.is_empty() => {}
            None => self.unparsed(text(node, source)),
        }
        redirects.iter().for_each(|redirect| self.feeds_a_shell(*redirect, source));
        // The file may be opened before or after a `cd` in the body.
        if self.here != before {
            self.forget_cd();
        }
        redirects.into_iter().for_each(|redirect| self.visit(redirect, source, &[]));
    }

    /// Analyses a here-document or here-string that the last command runs as a script.
    pub(super) fn feeds_a_shell(&mut self, redirect: Node, source: &str) {
        if self.parts.last().is_some_and(|part| part.why == super::wrappers::SCRIPT_ON_STDIN) {
            let script = match children(redirect).as_slice() {
                [word] if redirect.kind() == "herestring_redirect" => self.expand(*word, source).pop().map(|w| w.text),
                [.., body, _] if body.kind() == "heredoc_body" => Some(text(*body, source).to_owned()),
                _ => None,
            };
            script.inspect(|script| self.script(script));
        }
    }

    pub(super) fn redirect(&mut self, node: Node, source: &str) {
        let operator = node.children(&mut node.walk()).find(|child| !child.is_named());
        let Some((operator, target)) = operator.zip(node.child_by_field_name("destination")) else { return };
        self.visit(target, source, &[]);
        let how = if operator.kind().contains('>') { Use::Write } else { Use::Read };
        let mut part = Part::construct(text(node, source), Effect::ReadOnly, "");
        for word in self.expand(target, source) {
            let is_descriptor = word.text.bytes().all(|byte| byte.is_ascii_digit()) || word.text == "-";
            if operator.kind().ends_with('&') && is_descriptor || target.kind() == "process_substitution" {
                continue;
            }
            self.uses(&mut part, &word, how);
            // bash itself opens a connection for /dev/tcp/host/port.
            if !word.known || word.text.starts_with("/dev/tcp/") || word.text.starts_with("/dev/udp/") {
                part.raise(Effect::Ordinary, "");
            }
        }
        if how == Use::Write && (part.may_stray || !part.paths.is_empty()) {
            part.raise(Effect::Ordinary, "");
            part.is_file_command = true;
        }
        self.parts.push(part);
    }

    pub(super) fn heredoc(&mut self, node: Node, source: &str) {
        let (children, arguments) = (children(node), field(node, "argument"));
        let find = |kind| children.iter().copied().find(|child| child.kind() == kind);
        let start = find("heredoc_start").map_or("", |start| text(start, source));
        let (is_literal, end_mark) = (start.contains(['\'', '"', '\\']), start.replace(['\'', '"', '\\'], ""));

        // bash ends the text at the first line that is exactly the mark. The grammar must have stopped there too.
        let from = find("heredoc_body").or(find("heredoc_end")).map_or(node.end_byte(), |first| first.start_byte());
        let from = source[..from].rfind('\n').map_or(from, |at| at + 1);
        let to = source[node.end_byte()..].find('\n').map_or(source.len(), |at| node.end_byte() + at);
        let strips_tabs = node.children(&mut node.walk()).any(|child| child.kind() == "<<-");
        let mut lines = source[from..to].split('\n').map(|l| if strips_tabs { l.trim_start_matches('\t') } else { l });
        let plain_mark = end_mark.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
        // A continued line can spell the mark, or swallow it.
        let marks = |text: &str| text.lines().filter(|line| line.trim_start_matches('\t') == end_mark).count();
        let joins_a_mark = !is_literal && marks(&source[from..to].replace("\\\n", "")) != marks(&source[from..to]);
        if !lines.any(|line| line == end_mark) || lines.next().is_some() || !plain_mark || joins_a_mark {
            self.unparsed(text(node, source));
        }

        for child in children {
            match child.kind() {
                "heredoc_start" | "heredoc_end" | "file_descriptor" => {}
                "heredoc_body" if is_literal => {}
                "heredoc_body" => self.expanded_text(child, from, source),
                _ if arguments.contains(&child) => {}
                _ => self.visit(child, source, &[]),
            }
        }
    }

    /// The body of a here-document in which bash expands variables and commands.
    fn expanded_text(&mut self, body: Node, mut from: usize, source: &str) {
        let mut hidden = false;
        for piece in children(body).into_iter().filter(|piece| piece.kind() != "heredoc_content") {
            hidden |= source.get(from..piece.start_byte()).is_none_or(hides_code);
            from = piece.end_byte();
            self.visit(piece, source, &[]);
        }
        if hidden || source.get(from..body.end_byte()).is_none_or(hides_code) {
            self.unclear(
                text(body, source),
                "has substitutions that cannot be checked (quote the here-document's mark)",
            );
        }
        self.parts
            .push(Part { may_stray: text(body, source).contains('$'), ..Part::construct("<<", Effect::ReadOnly, "") });
    }
}

/// The grammar hangs the rest of a command on its redirection, as in `rm >log -r folder`.
fn words_after(redirect: Node) -> Vec<Node> {
    let closes = redirect.children(&mut redirect.walk()).any(|child| child.kind().ends_with("&-"));
    let mut words = field(redirect, "argument");
    words.extend(field(redirect, "destination").into_iter().skip(usize::from(!closes)));
    words.extend(field(redirect, "redirect").into_iter().flat_map(words_after));
    words
}

fn field<'a>(node: Node<'a>, name: &str) -> Vec<Node<'a>> {
    node.children_by_field_name(name, &mut node.walk()).collect()
}
