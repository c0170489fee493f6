//! What each tier stops and allows, as root and as an ordinary user, on files and servers made here.

use std::{
    fs,
    net::TcpListener,
    os::{
        linux::net::SocketAddrExt,
        unix::{
            fs::{PermissionsExt, symlink},
            net::{SocketAddr, UnixListener},
        },
    },
};

use snaffle_core::Env;
use snaffle_process::sandbox::{SandboxTier, TIER_VARIABLE, support};
use tokio::io::AsyncReadExt;

use crate::{
    is_inner,
    machine::{Machine, again_as_nobody, everywhere, passes_alone, tiers},
    read_all, soon,
};

const NEW_REPOSITORY: &str = "git init -q . && git commit -q --allow-empty -m first";

everywhere! {
    again_as_nobody;

    async fn only_the_workspace_and_private_folders_are_writable(m) {
        m.write("home/notes", "first");
        let before = fs::metadata(m.path("home/notes")).unwrap();
        let sandbox = m.sandbox();
        sandbox.passes("mkdir -p a/b && echo x > a/b/f && mv a/b/f a && ln a/f g && echo x > $TMPDIR/t > ~/t > /dev/stderr").await;
        sandbox.passes("chmod 700 g && touch -d @86400 g && cp -p g h && tar cf t.tar h && rm h && tar xf t.tar").await;
        sandbox.passes("[ \"$(stat -c %a.%Y h)\" = 700.86400 ] && [ -e $TMPDIR/t -a -e ~/t ]").await;
        for script in [
            "echo x > ../new",
            "echo x >> ../notes",
            "ln -s ../notes link && echo x > link",
            "ln ../notes hard",
            "mv ../notes .",
            "rm ../notes",
            "chmod 777 ../notes",
            "chmod 777 link",
            "touch -c -d @0 ../notes && stat ../notes",
            "perl -e 'truncate \"../notes\", 0 or die'",
        ] {
            sandbox.fails(script).await;
        }
        let after = fs::metadata(m.path("home/notes")).unwrap();
        assert_eq!((m.read("home/notes"), m.path("home/new").exists()), ("first".into(), false));
        assert_eq!((after.permissions(), after.modified().unwrap()), (before.permissions(), before.modified().unwrap()));
    }

    async fn the_users_other_files_and_processes_are_unreadable(m) {
        m.write("home/.ssh/id", "classified");
        let mut neighbour = tokio::process::Command::new("sleep");
        let neighbour = neighbour.arg("600").env("WORD", "classified").kill_on_drop(true).spawn().unwrap();
        let pid = neighbour.id().unwrap();
        let sandbox = m.sandbox();
        for script in [
            "cat ../.ssh/id".into(),
            "cat ~/.ssh/id".into(),
            "ls ../.ssh".into(),
            format!("cat /proc/{pid}/environ"),
            format!("cat /proc/{pid}/root{}", m.path("home/.ssh/id").display()),
            "ls /proc/$PPID/fd/*/".into(),
            "head -c0 /etc/shadow".into(),
        ] {
            assert!(!sandbox.fails(&script).await.contains("classified"));
        }
        sandbox.passes("grep -q 'CapEff:.0*$' /proc/self/status && grep -q root /etc/passwd").await;
    }

    async fn options_widen_it_by_path(m) {
        m.write("home/data/file", "data");
        m.write("results/old", "");
        m.options.read = vec!["~/data".into()];
        m.options.write = vec![m.path("results").display().to_string()];
        let sandbox = m.sandbox();
        sandbox.passes("cp ~/data/file ../../results/new").await;
        sandbox.fails("echo x > ~/data/file").await;
        sandbox.fails("chmod 777 ~/data/file").await;
        assert_eq!(m.read("results/new"), "data");
    }

    async fn private_paths_are_hidden_even_inside_the_workspace(m) {
        for name in ["state/sessions/log", "state/keys.json"] {
            m.write(&format!("home/work/{name}"), "classified");
        }
        m.write("home/work/state/sessions/output/long", "output");
        m.write("home/work/src/file", "");
        m.workspace.private = ["sessions", "keys.json", "later.toml"].map(|name| m.path("home/work/state").join(name)).into();
        m.workspace.readable = vec![m.path("home/work/state/sessions/output")];
        m.options.read = vec!["state/sessions".into()];
        let sandbox = m.sandbox();
        sandbox.passes("cp state/sessions/output/long src/file").await;
        for script in [
            "cat state/sessions/log",
            "cat state/keys.json",
            "mv state moved",
            "rm state/keys.json",
            "echo x > state/sessions/new",
            "echo x > state/sessions/output/long",
        ] {
            assert!(sandbox.fails(script).await.contains("The sandbox may have blocked this"), "{script}");
        }
        let (made, said) = sandbox.run("touch new").await;
        assert!(if m.tier == SandboxTier::Full { made } else { said.contains("move it out of the workspace") }, "{said}");
        sandbox.run("echo x > state/later.toml").await;
        assert!(!m.path("home/work/state/later.toml").exists());
    }

    async fn protected_files_stay_as_they_were(m) {
        m.outside(&format!("{NEW_REPOSITORY} && mkdir sub && cd sub && {NEW_REPOSITORY}"));
        m.write("home/work/snaffle.toml", "first");
        m.write("home/work/.git/hooks/pre-push", "first");
        m.outside(&format!("mkdir -p a/b/c/d/e && cd a/b/c/d/e && {NEW_REPOSITORY}"));
        m.write("home/work/a/b/snaffle.toml", "first");
        m.write("home/work/gate.py", "first");
        m.workspace.protected = vec![m.path("home/work/gate.py")];
        let names = [".git/config", "sub/.git/config", "a/b/c/d/e/.git/config", "snaffle.toml", "a/b/snaffle.toml", "gate.py", ".git/hooks/pre-push"];
        let contents = || names.map(|name| m.read(&format!("home/work/{name}")));
        let before = contents();
        let sandbox = m.sandbox();
        for script in [
            "git config core.pager changed",
            "git -C sub config core.pager changed",
            "git -C a/b/c/d/e config core.pager changed",
            "echo x >> snaffle.toml",
            "echo x >> a/b/snaffle.toml",
            "echo x >> gate.py",
            "rm snaffle.toml",
            "echo x > .git/hooks/pre-commit",
            "echo x > .git/hooks/pre-push && chmod 500 .git/hooks .git",
            "ln -sf ../../planted .git/hooks/pre-push",
            "mv .git moved && ln -s moved .git && echo x >> moved/config",
        ] {
            let (_, said) = sandbox.run(script).await;
            assert!(said.contains("is protected") || said.contains("cannot be changed"), "{script}: {said}");
            assert_eq!(contents(), before, "{script}");
            assert!(!m.path("home/work/.git/hooks/pre-commit").exists());
        }
    }

    async fn protected_files_cannot_be_made(m) {
        let sandbox = m.sandbox();
        for (script, name) in [
            ("echo mine > snaffle.toml", "snaffle.toml"),
            ("mkdir x && echo x > x/settings.json && ln -s $PWD/x .claude", ".claude/settings.json"),
            ("echo 'gitdir: x' > .git", ".git"),
            ("git init -q && git config core.fsmonitor x", ".git/config"),
            ("echo ../x > .git/commondir", ".git/commondir"),
        ] {
            let (_, said) = sandbox.run(script).await;
            assert!(said.contains("is protected") && !m.path("home/work").join(name).exists(), "{script}: {said}");
        }
        sandbox.passes("grep -q mine .snaffle-rejected/snaffle.toml-*").await;
    }

    async fn a_second_command_does_not_adopt_the_firsts_change(m) {
        let sandbox = m.sandbox();
        let mut first = sandbox.start("echo x > snaffle.toml; echo; sleep 600").await;
        soon(first.stdout.as_mut().unwrap().read_u8()).await.unwrap();
        let mut second = sandbox.start("sleep 600").await;
        soon(first.kill()).await;
        soon(second.kill()).await;
        assert!(!m.path("home/work/snaffle.toml").exists());
    }

    async fn git_commits_as_the_user_in_new_repositories_and_worktrees(m) {
        assert_eq!(m.sandbox().passes(&format!("{NEW_REPOSITORY} && git log --format=%ae")).await, "user@example.test\n");
        m.outside("git worktree add -q ../linked");
        m.workspace.root = m.path("home/linked");
        let before = m.read("home/work/.git/config");
        m.sandbox().passes("touch f && git add f && git commit -qm second").await;
        m.sandbox().run("git config core.pager changed").await;
        assert_eq!(m.read("home/work/.git/config"), before);

        m.write("home/stranger/.git", &m.read("home/linked/.git"));
        m.workspace.root = m.path("home/stranger");
        m.sandbox().fails("cat ../work/.git/HEAD").await;
    }

    async fn git_follows_the_users_includes_and_ignores_what_they_ignore(m) {
        let conditions = "[includeIf \"gitdir:~/work/\"]\n path = .job\n[includeIf \"gitdir:~/play/\"]\n path = .play\n";
        m.write("home/.gitconfig", &format!("[include]\r\n path = ~/.local-git # mine\r\n{conditions}"));
        m.write("home/.local-git", "[user]\nname = Ann\nemail = home@example.test\n[core]\nexcludesFile = \"~/.junk\"\n");
        m.write("home/.job", "[user]\nemail = job@example.test\n");
        m.write("home/.play", "[user]\nemail = play@example.test\n");
        m.write("home/play/file", "");
        m.write("home/.junk", "*.swp\n");
        let script = format!("touch a.swp && {NEW_REPOSITORY} && git status --short && git log --format='%an %ae'");
        assert_eq!(m.sandbox().passes(&script).await, "Ann job@example.test\n");
    }

    async fn a_repository_above_the_workspace_stays_closed_until_it_is_added(m) {
        m.outside(&format!("{NEW_REPOSITORY} && mkdir sub && echo classified > notes && ln -s ../notes sub/link"));
        m.workspace.root = m.path("home/work/sub");
        assert!(m.sandbox().fails("git status").await.contains("`add_dirs`"));
        assert!(m.sandbox().fails("cat link").await.contains("`sandbox.read`"));
        m.workspace.more_roots = vec![m.path("home/work")];
        m.sandbox().passes("git add . && git commit -qm second").await;
    }

    async fn the_hosts_servers_are_out_of_reach_until_the_network_is_on(m) {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let connect = format!(": <> /dev/tcp/127.0.0.1/{}", tcp.local_addr().unwrap().port());
        let name = m.path("host.sock").display().to_string();
        let abstract_name = SocketAddr::from_abstract_name(&name).unwrap();
        let _servers = (UnixListener::bind(&name).unwrap(), UnixListener::bind_addr(&abstract_name).unwrap());
        let unix = ["", "\\0"].map(|start| {
            format!(r#"perl -MSocket -e 'socket(S, AF_UNIX, SOCK_STREAM, 0) && connect(S, pack_sockaddr_un("{start}{name}")) or die'"#)
        });
        assert!(m.sandbox().fails(&connect).await.contains("`sandbox.network`"));
        for network in [false, true] {
            m.options.network = Some(network);
            for script in &unix {
                m.outside(script);
                m.sandbox().fails(script).await;
            }
        }
        m.sandbox().passes(&connect).await;
    }

    async fn only_the_full_tier_has_a_loopback_and_it_is_the_sessions_own(m) {
        let listen = r#"perl -MIO::Socket -e '$s = IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 5) or die $!;
            $| = 1; printf "%05d", $s->sockport; sleep 600'"#;
        let sandbox = m.sandbox();
        if m.tier == SandboxTier::Reduced {
            assert!(sandbox.fails(listen).await.contains("not even localhost"));
            return;
        }
        let (mut server, mut port) = (sandbox.start(listen).await, [0; 5]);
        soon(server.stdout.as_mut().unwrap().read_exact(&mut port)).await.unwrap();
        let connect = format!(": <> /dev/tcp/127.0.0.1/{}", str::from_utf8(&port).unwrap());
        sandbox.passes(&connect).await;
        m.sandbox().fails(&connect).await;
    }

    async fn toolchains_in_the_home_run_without_its_logins(m) {
        m.write("home/.cargo/credentials.toml", "token = 'classified'");
        m.write("home/.cargo/config.toml", "[registry]\ntoken = 'classified'");
        m.write("home/.npmrc", "fund=false\n//example.test/:_authToken=classified\n");
        m.write("home/.local/share/keyrings/login", "classified");
        m.write("home/apps/tool/notes", "classified");
        m.write("home/apps/tool/lib/words", "it runs");
        m.write("home/apps/tool/bin/tool", "#!/bin/sh\ncat $(dirname $(readlink -f $0))/../lib/words");
        fs::set_permissions(m.path("home/apps/tool/bin/tool"), fs::Permissions::from_mode(0o755)).unwrap();
        m.outside("mkdir ../.local/bin ../.cargo/bin && ln -s ../../apps/tool/bin/tool ../.local/bin");
        symlink(m.path("home/apps"), m.path("home/work/planted")).unwrap();
        let home = m.path("home").display().to_string();
        m.set("PATH", &format!("{home}/.local/bin:{home}/.cargo/bin:{home}:{home}/work/planted:/usr/bin:/bin"));
        let sandbox = m.sandbox();
        assert_eq!(sandbox.passes("tool; cat ~/.npmrc").await, "it runsfund=false\n");
        let files = "{.cargo/credentials.toml,.cargo/config.toml,.npmrc,.gitconfig,.local/share/keyrings/login,apps/tool/notes}";
        let said = sandbox.fails(&format!("cat ../{files} ~/{files} $CARGO_HOME/*.toml")).await;
        assert!(!said.contains("classified"), "{said}");
    }

    async fn caches_belong_to_the_workspace_and_temporary_files_to_the_session(m) {
        let folders = m.sandbox().passes("touch $XDG_CACHE_HOME/kept && mkdir -p $TMPDIR/a/b && chmod 500 $TMPDIR/a && echo $TMPDIR $XDG_CACHE_HOME").await;
        let (tmp, cache) = folders.trim().split_once(' ').unwrap();
        assert!(!fs::exists(tmp).unwrap());
        m.sandbox().passes("ls $XDG_CACHE_HOME/kept").await;
        m.write("home/other/file", "");
        m.workspace.root = m.path("home/other");
        m.sandbox().fails(&format!("cat {cache}/kept")).await;

        fs::remove_dir(m.path("home/work")).unwrap();
        m.workspace.root = m.path("home");
        m.sandbox().passes("touch other/file").await;
        assert!(!fs::exists(cache).unwrap());
    }

    async fn a_daemon_dies_with_the_handle(m) {
        let mut child = m.sandbox().start("(setsid sh -c 'echo; sleep 600' &)").await;
        let mut stdout = child.stdout.take().unwrap();
        soon(stdout.read_u8()).await.unwrap();
        assert!(soon(child.wait()).await.unwrap().success());
        drop(child);
        assert_eq!(read_all(stdout).await, "");
    }

    async fn root_can_work_in_another_users_workspace(m) {
        if rustix::process::geteuid().is_root() {
            std::os::unix::fs::chown(m.path("home/work"), Some(1234), None).unwrap();
        }
        m.sandbox().passes("touch file").await;
        m.sandbox().fails("touch ../file").await;
    }
}

#[test]
fn the_variable_only_lowers_the_tier() {
    let with = |value: &str| support(&Env::new([(TIER_VARIABLE.into(), value.into())].into()));
    assert_eq!(with("full"), with(""));
    for value in ["none", "fuller"] {
        assert_eq!(with(value).tier, SandboxTier::None);
        assert!(with(value).reason.contains(TIER_VARIABLE));
    }
}

#[tokio::test]
async fn without_namespaces_the_reduced_tier_takes_over_and_says_why() {
    if is_inner() {
        let found = support(&Env::default());
        assert_eq!(found.tier, SandboxTier::Reduced);
        assert!(found.reason.contains("user namespaces"), "{}", found.reason);
        return;
    }
    if tiers().len() < 2 {
        return;
    }
    // The limit belongs to the new user namespace, so nothing else on the machine is affected.
    let script = r#"echo 0 > /proc/sys/user/max_user_namespaces && exec setpriv --bounding-set=-all "$0" "$1""#;
    let mut unshare = tokio::process::Command::new("unshare");
    unshare.args(["--map-root-user", "sh", "-c", script]).arg(std::env::current_exe().unwrap());
    passes_alone(unshare.arg("without_namespaces").env("INNER_TEST", "1")).await;
}

#[test]
fn the_seatbelt_profile_keeps_paths_as_text_and_denies_last() {
    let Some(&tier) = tiers().first() else { return };
    let mut m = Machine::new(tier);
    m.write("a\"b/sub/private/file", "");
    m.write("a\"b/snaffle.toml", "");
    m.workspace.root = m.path("a\"b");
    m.workspace.private = vec![m.path("a\"b/sub/private")];
    let profile = m.sandbox().0.seatbelt_profile().unwrap();
    let root = m.path("a\\\"b").display().to_string();
    let position = |rule: String| profile.find(&rule).unwrap_or_else(|| panic!("no {rule} in {profile}"));
    let allowed = position(format!("file-map-executable file-write* (subpath \"{root}\"))"));
    assert!(allowed < position(format!("(deny file-read* file-write* (subpath \"{root}/sub/private\"))")));
    assert!(allowed < position(format!("(deny file-write* (subpath \"{root}/snaffle.toml\"))")));
    assert!(allowed < position(format!("(deny file-write-unlink (literal \"{root}/sub\"))")));
    assert!(profile.contains("(deny default)") && !profile.contains("network"));
}
