//! Where transcripts are: `<config>/projects/<key of the working directory>/<session id>.jsonl`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::config::Place;

const MAX_KEY: usize = 200;

impl Place {
    pub fn transcript_path(&self, session_id: &str) -> PathBuf {
        self.project_dir().join(format!("{session_id}.jsonl"))
    }

    /// A session's file, in this project or any other.
    pub fn find_transcript(&self, session_id: &str) -> Option<PathBuf> {
        snaffle_core::check_session_id(session_id).ok()?;
        let others =
            || entries(&self.config_dir.join("projects")).map(|project| project.join(format!("{session_id}.jsonl")));
        Some(self.transcript_path(session_id))
            .filter(|path| path.is_file())
            .or_else(|| others().find(|path| path.is_file()))
    }

    /// The file of this project's session that changed last.
    pub fn latest_transcript(&self) -> Option<PathBuf> {
        let is_session = |path: &PathBuf| {
            path.extension().is_some_and(|end| end == "jsonl")
                && path.file_stem().is_some_and(|id| uuid::Uuid::try_parse_ascii(id.as_encoded_bytes()).is_ok())
        };
        entries(&self.project_dir())
            .filter(is_session)
            .max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok())
    }

    fn project_dir(&self) -> PathBuf {
        self.config_dir.join("projects").join(project_key(&self.cwd.to_string_lossy()))
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn project_key(path: &str) -> String {
    let path = icu_normalizer::ComposingNormalizerBorrowed::new_nfc().normalize(path);
    let key: String = path.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '-' }).collect();
    if key.len() <= MAX_KEY {
        return key;
    }
    let hash =
        path.chars().fold(0_i32, |hash, letter| hash.wrapping_mul(31).wrapping_add(letter as i32)).unsigned_abs();
    let rests = std::iter::successors(Some(hash), |rest| Some(rest / 36).filter(|rest| *rest > 0));
    let digits: Vec<_> = rests.filter_map(|rest| char::from_digit(rest % 36, 36)).collect();
    format!("{}-{}", &key[..MAX_KEY], digits.iter().rev().collect::<String>())
}
