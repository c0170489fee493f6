//! The ruling on a shell command: that of its strictest part.

use std::path::{Path, PathBuf};

use snaffle_core::{Ruling, Verdict, Workspace};

use crate::{
    Cell, Rules,
    rule::Rule,
    rules::protected,
    shell::{self, Effect, Part, Scene, Use},
};

impl Rules {
    /// `whole` says whether a rule matches the call as it stands, as a bare `bash` does.
    pub(crate) fn judge_command(
        &self,
        text: &str,
        cwd: &Path,
        sandboxed: bool,
        whole: &dyn Fn(&Rule) -> bool,
    ) -> Verdict {
        let home = self.resolved_home();
        let parts = shell::parts(text, cwd, &Scene { workspace: &self.workspace, home: home.as_deref(), sandboxed });
        let rulings = parts.iter().map(|part| self.judge_part(part, sandboxed, whole));
        // Among equals the first is named, unless a later one does more.
        let strictest = rulings.zip(&parts).rev().max_by_key(|((ruling, _), part)| (*ruling, part.effect));
        let (ruling, reason) = strictest.map_or((Ruling::Refused, "the command is empty".into()), |(ruling, _)| ruling);
        Verdict {
            ruling,
            reason,
            destructive: parts.iter().any(|part| part.effect >= Effect::Destructive),
            read_only: parts.iter().all(|part| part.effect == Effect::ReadOnly),
        }
    }

    fn judge_part(&self, part: &Part, sandboxed: bool, whole: &dyn Fn(&Rule) -> bool) -> (Ruling, String) {
        if let Effect::RedLine | Effect::OverLimit = part.effect {
            return (Ruling::Refused, format!("{} {}; no mode or rule allows that", part.shown(), part.why));
        }
        let restricted_by = |rule: &Rule| {
            whole(rule)
                || part.spellings.iter().any(|spelling| rule.covers_command(spelling))
                || part.paths.iter().any(|(path, how)| rule.covers_path(path, *how == Use::Write))
        };
        let confined = sandboxed || self.stays_inside(part);
        let allowed_by = |rule: &Rule| match &part.command {
            _ if whole(rule) => true,
            Some(command) => rule.covers_command(command) && (confined || !part.names_its_files()),
            // A redirection is allowed as the edit that it is.
            None => part.is_file_command && confined && part.paths.iter().all(|(path, _)| rule.covers_path(path, true)),
        };
        let (what, cell) = self.kind_of_part(part, sandboxed);
        let ruled = self.rule_on(&what, cell, restricted_by, allowed_by);

        if ruled.0 < Ruling::Ask
            && let Some(file) = self.denied_in_search(part)
        {
            let (shown, file) = (part.shown(), file.display());
            let fix = "search a narrower folder, or use the grep tool, which leaves that file out";
            return (Ruling::Ask, format!("{shown} could read {file}, which a deny rule covers; {fix}"));
        }
        let mut restrictions = self.deny.iter().chain(self.ask.iter());
        match part.known_start.as_ref().and_then(|start| restrictions.find(|rule| rule.might_cover_command(start))) {
            Some(rule) if ruled.0 < Ruling::Ask => (
                Ruling::Ask,
                format!("{} could turn out to match the rule `{}`; spell it out", part.shown(), rule.text),
            ),
            _ => ruled,
        }
    }

    /// A file that a deny rule keeps from the model, in a folder that the part searches.
    fn denied_in_search(&self, part: &Part) -> Option<PathBuf> {
        let hidden = self.hidden().filter(|_| part.searches)?;
        let entries = Workspace::survey(part.paths.iter().map(|(path, _)| path.as_path()));
        entries.into_iter().map(|(path, _)| path).find(|path| hidden(path))
    }

    fn kind_of_part(&self, part: &Part, sandboxed: bool) -> (String, Cell) {
        let (preset, workspace, shown) = (&self.preset, &self.workspace, part.shown());
        for (path, how) in &part.paths {
            if *how != Use::Mention && workspace.is_private(path) && !workspace.can_read(path) && !sandboxed {
                return (format!("using {}, which is snaffle's own,", path.display()), preset.outside);
            }
            if *how == Use::Write && workspace.contains(path) && workspace.is_protected(path) {
                return (protected(path), preset.protected);
            }
        }
        // A search through folders would read the files that a rule keeps from the model.
        let snoops = part.searches && self.deny.iter().chain(self.ask.iter()).any(Rule::is_about_reads);
        let inside = self.stays_inside(part);
        match part.effect {
            Effect::ReadOnly if (sandboxed || inside) && !snoops => ("a read-only command".into(), preset.read_command),
            _ if preset.file_commands_are_edits && part.is_file_command && inside => (shown, preset.edit),
            Effect::Destructive => (format!("{shown}, which {} and so is destructive,", part.why), preset.other),
            Effect::Unclear => (format!("{shown}, which {},", part.why), preset.other),
            _ if sandboxed => (format!("{shown}, in the sandbox,"), preset.sandboxed_command),
            Effect::ReadOnly => (format!("{shown}, which may read what it should not,"), preset.other),
            _ => (format!("{shown}, with no sandbox,"), preset.other),
        }
    }

    /// Whether every file that the part is known to use is within bounds, and it is known to use no others.
    fn stays_inside(&self, part: &Part) -> bool {
        let workspace = &self.workspace;
        let holds_private = |path: &Path| workspace.private.iter().any(|private| private.starts_with(path));
        !part.may_stray
            && part.paths.iter().all(|(path, how)| match how {
                Use::Mention => true,
                Use::Read => workspace.can_read(path) && !(part.searches && holds_private(path)),
                Use::Write => workspace.can_write(path) && !holds_private(path) && *path != workspace.root,
            })
    }
}
