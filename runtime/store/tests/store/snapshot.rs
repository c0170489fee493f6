//! Capturing a workspace and putting it back.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    fs,
    os::unix::{ffi::OsStrExt, fs::PermissionsExt},
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use snaffle_core::{ErrorCode, FileChange, Snapshots, Workspace};
use snaffle_store::{SnapshotLimits, WorkspaceSnapshots};
use tempfile::TempDir;

/// A folder with the workspace `work` and the store `store` in it.
pub struct Site {
    _dir: TempDir,
    pub base: PathBuf,
    pub root: PathBuf,
    pub snapshots: WorkspaceSnapshots,
}

impl Site {
    pub fn new(setup: &str) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let base = dir.path().canonicalize().unwrap();
        let root = base.join("work");
        fs::create_dir(&root).unwrap();
        let workspace = Workspace { root: root.clone(), ..Default::default() };
        let site =
            Self { snapshots: WorkspaceSnapshots::new(&base.join("store"), "s", workspace), _dir: dir, base, root };
        site.sh(setup);
        site
    }

    pub fn workspace(&self) -> Workspace {
        Workspace { root: self.root.clone(), ..Default::default() }
    }

    pub fn session(&self, id: &str) -> WorkspaceSnapshots {
        WorkspaceSnapshots::new(&self.base.join("store"), id, self.workspace())
    }

    pub fn sh(&self, script: &str) {
        assert!(
            Command::new("sh").args(["-ec", script]).current_dir(&self.root).status().unwrap().success(),
            "{script}"
        );
    }

    pub async fn capture(&self) -> String {
        self.snapshots.capture(None).await.unwrap()
    }

    /// A shell command that the session runs.
    pub async fn run(&self, script: &str) -> FileChange {
        let before = self.capture().await;
        self.sh(script);
        FileChange { before, after: self.capture().await }
    }

    /// A call that names the one file that it writes.
    pub async fn write(&self, file: &str, script: &str) -> FileChange {
        let before = self.snapshots.capture(Some(&self.root.join(file))).await.unwrap();
        self.sh(script);
        FileChange { before, after: self.snapshots.capture(Some(&self.root.join(file))).await.unwrap() }
    }

    pub async fn undo(&self, changes: &[FileChange]) -> Vec<String> {
        let files = self.snapshots.undo(changes).await.unwrap().0;
        files.iter().map(|file| file.strip_prefix(&self.root).unwrap_or(file).display().to_string()).collect()
    }

    /// The message of a refusal, which must have changed nothing.
    pub async fn refusal(&self, changes: &[FileChange]) -> String {
        let before = picture(&self.root);
        let error = self.snapshots.undo(changes).await.unwrap_err();
        assert_eq!(error.code, ErrorCode::RollbackRefused, "{error}");
        assert_eq!(picture(&self.root), before);
        error.to_string()
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap().trim().to_owned()
    }
}

/// Every path's type, mode and content.
pub fn picture(root: &Path) -> BTreeMap<PathBuf, String> {
    let all = ignore::WalkBuilder::new(root).standard_filters(false).build().map(Result::unwrap);
    all.map(|entry| {
        let (path, found) = (entry.path(), entry.metadata().unwrap());
        let content = found.is_file().then(|| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned());
        let described = format!("{:o} {:?} {content:?}", found.permissions().mode(), fs::read_link(path).ok());
        (path.strip_prefix(root).unwrap().to_owned(), described)
    })
    .collect()
}

/// Lets files grow old enough for their hashes to be remembered.
pub async fn settle() {
    tokio::time::sleep(Duration::from_millis(80)).await;
}

#[tokio::test]
async fn modes_links_and_folders_come_back_and_the_undo_can_be_undone() {
    let site = Site::new(
        "mkdir -p gone/deep empty to-file; echo a > gone/deep/a; chmod 750 gone; echo b > to-file/b; echo c > to-dir
         echo run > run.sh; chmod 755 run.sh; ln -s run.sh link; ln -s nowhere dangling; : > blank; echo same > same",
    );
    fs::write(site.root.join(OsStr::from_bytes("odd\nné".as_bytes())), [0, 255]).unwrap();
    let original = picture(&site.root);
    let change = site
        .run(
            "rm -r gone empty to-file to-dir link dangling odd* blank; echo x > to-file; mkdir -p to-dir new/deep
             echo y > to-dir/y; echo z > new/deep/z; chmod 555 new/deep; chmod 600 run.sh; ln -s same link; touch same",
        )
        .await;
    let changed = picture(&site.root);

    let (files, undone) = site.snapshots.undo(std::slice::from_ref(&change)).await.unwrap();
    assert_eq!(picture(&site.root), original);
    assert!(files.contains(&site.root.join("gone/deep/a")) && !files.contains(&site.root.join("same")));
    assert_eq!(site.capture().await, change.before);

    let redone = site.snapshots.undo(std::slice::from_ref(&undone)).await.unwrap().1;
    assert_eq!(picture(&site.root), changed);
    site.undo(&[change, undone, redone]).await;
    assert_eq!(picture(&site.root), original);
}

#[tokio::test]
async fn random_work_can_be_undone_to_any_point() {
    for seed in 0..12 {
        let (site, mut random) = (Site::new(""), fastrand::Rng::with_seed(seed));
        let (mut pictures, mut changes) = (Vec::new(), Vec::new());
        for step in 0..14 {
            let mut path =
                || (0..random.usize(1..4)).map(|_| ["a", "b"][random.usize(..2)]).collect::<Vec<_>>().join("/");
            let (one, other) = (path(), path());
            let write = format!("{{ mkdir -p $(dirname {one}) && echo {} > {one}; }} 2>/dev/null || true", step % 3);
            let scripts = [
                format!("rm -rf {one}"),
                format!("mkdir -p {one}"),
                format!("mv {one} {other}"),
                format!("chmod 7{}0 {one}", step % 8),
                format!("ln -s missing {one}"),
            ];
            pictures.push(picture(&site.root));
            changes.push(match random.usize(..9) {
                choice @ 0..5 => site.run(&format!("{} 2>/dev/null || true", scripts[choice])).await,
                5 | 6 => site.run(&write).await,
                _ => site.write(&one, &write).await,
            });
        }
        let point = random.usize(..changes.len());
        site.undo(&changes[point..]).await;
        assert_eq!(picture(&site.root), pictures[point], "seed {seed}");
    }
}

#[tokio::test]
async fn an_edit_that_keeps_the_size_and_time_is_seen() {
    let site = Site::new("echo one > a; cp -p a ../time");
    settle().await;
    let change = site.run("echo two > a; touch -r ../time a").await;
    assert_eq!(site.undo(&[change]).await, ["a"]);
    assert_eq!(site.read("a"), "one");
}

#[tokio::test]
async fn a_later_change_by_someone_else_is_named_and_other_files_are_left_alone() {
    let site = Site::new("echo 0 | tee a b mine > /dev/null");
    let changes = [site.run("echo 1 | tee a b > /dev/null; mkdir new; echo 1 > new/c").await];
    site.sh("echo user | tee b mine new/mine > /dev/null");
    assert!(site.refusal(&changes).await.ends_with(r#": "b""#));
    site.sh("echo 1 > b");
    assert_eq!(site.undo(&changes).await, ["a", "b", "new/c"]);
    assert_eq!([site.read("a"), site.read("mine"), site.read("new/mine")], ["0", "user", "user"]);
    assert_eq!(site.undo(&changes).await, [""; 0], "a rollback can be repeated");
}

#[tokio::test]
async fn a_change_by_someone_else_between_two_calls_is_named() {
    let site = Site::new("echo 0 > a");
    let first = site.run("echo 1 >> a").await;
    site.sh("echo user >> a");
    let second = site.write("a", "echo 2 >> a").await;
    assert!(site.refusal(&[first, second.clone()]).await.ends_with(r#": "a""#));
    site.undo(&[second]).await;
    assert_eq!(site.read("a"), "0\n1\nuser");
}

#[tokio::test]
async fn calls_that_overlapped_are_not_taken_for_someone_else() {
    let site = Site::new("echo 0 | tee a b > /dev/null");
    let original = picture(&site.root);
    let before = site.capture().await;
    let first = site.write("a", "echo 1 > a").await;
    let late_before = site.capture().await;
    let second = site.write("a", "echo 2 > a").await;
    site.sh("echo 1 > b");
    let long = FileChange { before, after: site.capture().await };
    let third = site.write("a", "echo 3 > a").await;
    let late = FileChange { before: late_before, after: site.capture().await };
    assert_eq!(site.undo(&[first, second, third, long, late]).await, ["a", "b"]);
    assert_eq!(picture(&site.root), original);
}

#[tokio::test]
async fn ignored_files_are_left_alone_even_when_the_rules_change() {
    let site = Site::new(
        r"printf '\357\273\277*.log\r\n\r\nbuild/\r\n' > .gitignore; mkdir build sub; echo '!keep.log' > sub/.gitignore
          echo 0 | tee a.log build/out sub/keep.log soon-ignored > /dev/null",
    );
    let edit = site.run("echo 1 | tee a.log build/out > /dev/null").await;
    assert_eq!(edit.before, edit.after);
    let change = site.run("echo 1 > sub/keep.log; echo soon-ignored > .gitignore").await;
    assert_eq!(site.undo(&[change]).await, [".gitignore", "sub/keep.log"]);
    assert_eq!([site.read("a.log"), site.read("build/out"), site.read("soon-ignored")], ["1", "1", "0"]);
}

#[tokio::test]
async fn a_repository_above_lends_its_rules_unless_it_ignores_the_workspace() {
    let site = Site::new("mkdir -p ../.git/info; echo a > ../.git/info/exclude; echo /work/b > ../.gitignore");
    assert_eq!(site.undo(&[site.run("touch a b c").await]).await, ["c"]);
    site.sh("echo '*' > ../.gitignore");
    assert_eq!(site.undo(&[site.run("touch d").await]).await, ["d"]);
}

#[tokio::test]
async fn one_file_is_recorded_even_if_ignored_absent_linked_or_outside() {
    let site = Site::new("echo '*' > .gitignore; echo secret > .env; echo 0 > real; ln -s real link");
    let original = picture(&site.root);
    let changes = [
        site.write(".env", "echo other > .env").await,
        site.write("new/deep/file", "mkdir -p new/deep; echo 1 > new/deep/file").await,
        site.write("link", "echo 1 > link").await,
        site.write("../outside", "echo 1 > ../outside").await,
    ];
    assert_eq!(site.undo(&changes).await.len(), 4);
    assert_eq!(picture(&site.root), original);
    assert!(!site.base.join("outside").exists());
}

#[tokio::test]
async fn git_and_private_files_are_never_recorded_and_added_folders_are() {
    let mut site = Site::new("mkdir -p .git sub/.git ../more; echo 0 | tee .git/HEAD keys ../more/a > /dev/null");
    let (private, more_roots) = (vec![site.root.join("keys")], vec![site.base.join("more")]);
    let workspace = Workspace { private, more_roots, ..site.workspace() };
    site.snapshots = WorkspaceSnapshots::new(&site.root.join("store"), "s", workspace);
    let changes = [
        site.run("echo 1 | tee .git/HEAD sub/.git/HEAD keys > /dev/null").await,
        site.write("keys", "echo 2 > keys").await,
        site.write(".git/HEAD", "echo 2 > .git/HEAD").await,
    ];
    assert!(changes.iter().all(|change| change.before == change.after));
    site.undo(&[site.run("echo 3 | tee .git/HEAD ../more/a > /dev/null").await]).await;
    assert_eq!([site.read(".git/HEAD"), site.read("../more/a")], ["3", "0"]);
}

#[tokio::test]
async fn a_rollback_never_writes_through_a_link() {
    let site = Site::new("mkdir dir ../elsewhere; echo ours > dir/a; echo theirs > ../elsewhere/b");
    let elsewhere = picture(&site.base.join("elsewhere"));
    site.undo(&[site.run("rm -r dir; ln -s ../elsewhere dir").await]).await;
    assert_eq!(site.read("dir/a"), "ours");

    let change = site.run("rm dir/a").await;
    site.sh("rmdir dir; ln -s ../elsewhere dir");
    assert!(site.refusal(&[change]).await.ends_with(r#": "dir""#));
    assert_eq!(picture(&site.base.join("elsewhere")), elsewhere);
}

#[tokio::test]
async fn a_file_does_not_replace_a_folder_that_holds_someone_elses_work() {
    let site = Site::new("echo 0 > a");
    let change = site.run("rm a; mkdir -p a/b").await;
    site.sh("echo user > a/b/mine");
    assert!(site.refusal(&[change]).await.ends_with(r#": "a""#));
}

#[tokio::test]
async fn pipes_are_passed_over_without_waiting() {
    let site = Site::new("mkfifo pipe .gitignore");
    let change = tokio::time::timeout(Duration::from_secs(60), site.run("touch a")).await.unwrap();
    assert_eq!(site.undo(&[change]).await, ["a"]);
}

#[tokio::test]
async fn each_limit_is_named_when_it_is_passed() {
    let mut site = Site::new("head -c 1100000 /dev/zero > big");
    site.snapshots =
        site.session("s").with_limits(SnapshotLimits { file_bytes: 1 << 20, files: 4, total_bytes: 1 << 20 });
    assert_eq!(site.undo(&[site.run("touch small; cp big copy").await]).await, ["copy", "small"]);
    let message = site.refusal(&[site.run("touch small; echo >> big").await]).await;
    assert!(
        message.contains("cannot be restored: they were over 1 MiB") && message.ends_with(r#": "big""#),
        "{message}"
    );

    for (script, limit) in [("head -c 600000 big | tee a > b", "more than 1 MiB"), ("touch c", "more than 4 files")] {
        site.sh(script);
        let error = site.snapshots.capture(None).await.unwrap_err();
        assert!(error.code == ErrorCode::LimitExceeded && error.message.contains(limit), "{error}");
    }
}

#[tokio::test]
async fn a_checkout_elsewhere_is_the_same_workspace_with_the_same_id() {
    let site = Site::new("mkdir -p a/b empty; echo 1 > a/b/c; chmod 755 a/b/c; ln -s a/b link");
    let (id, copy) = (site.capture().await, site.base.join("other/copy"));
    assert!(site.snapshots.checkout(&id, &copy).await.unwrap().is_empty());
    assert_eq!(picture(&copy), picture(&site.root));
    let there =
        WorkspaceSnapshots::new(&site.base.join("store"), "s", Workspace { root: copy.clone(), ..site.workspace() });
    assert_eq!(there.capture(None).await.unwrap(), id);
    assert!(site.snapshots.checkout(&id, &copy).await.unwrap_err().message.contains("is not empty"));
}
