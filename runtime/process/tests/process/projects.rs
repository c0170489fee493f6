//! Real toolchains build and test small projects in the sandbox, and reach servers that the tests start.

use std::{
    net::{TcpListener, TcpStream},
    time::Duration,
};

use snaffle_core::Env;
use snaffle_process::{Child, Command, Stdio};

use crate::{
    machine::{Machine, again_as_owner, everywhere},
    soon,
};

/// Leads the made-up user to the toolchains of the real one, and to no registry.
fn install_toolchains(m: &mut Machine) {
    let real = Env::default();
    m.set("PATH", &real.get("PATH").unwrap());
    for (variable, usual) in [("RUSTUP_HOME", ".rustup"), ("CARGO_HOME", ".cargo"), ("PYENV_ROOT", ".pyenv")] {
        m.set(variable, &real.get(variable).unwrap_or(real.home().unwrap().join(usual).display().to_string()));
    }
    for (variable, value) in [
        ("CARGO_NET_OFFLINE", "true"),
        ("GOFLAGS", "-modcacherw"),
        ("GOMODCACHE", ""),
        ("GOPATH", ""),
        ("GOPROXY", "off"),
        ("GOSUMDB", "off"),
        ("GOTOOLCHAIN", "local"),
        ("PIP_DISABLE_PIP_VERSION_CHECK", "1"),
        ("PIP_FIND_LINKS", ""),
        ("PIP_NO_INDEX", "1"),
        ("npm_config_audit", "false"),
        ("npm_config_registry", "http://127.0.0.1:9"),
        ("npm_config_update_notifier", "false"),
    ] {
        m.set(variable, value);
    }
}

/// Starts a server outside the sandbox, on the port that it finds in `$0`.
async fn serve(m: &Machine, script: &str) -> (Child, u16) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let bash = Command::new("bash", &m.env()).args(["-c", script, &port.to_string()]).current_dir(m.path("served"));
    let server = bash.stdout(Stdio::Null).stderr(Stdio::Null).spawn().await.unwrap();
    soon(async {
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    })
    .await;
    (server, port)
}

const WEB_SERVER: &str = "python3 -m http.server --bind 127.0.0.1 $0";

fn write_node_project(m: &Machine) {
    m.write("served/package/package.json", r#"{"name": "two", "version": "1.0.0"}"#);
    m.write("served/package/index.js", "module.exports = 2");
    m.write("home/work/package.json", r#"{"name": "app", "scripts": {"test": "node --test"}}"#);
    m.write("home/work/a.test.js", "require('node:test')('it adds', () => require('assert').equal(require('two'), 2))");
    m.outside("cd ../../served && tar czf two.tgz package");
}

everywhere! {
    again_as_owner;

    #[ignore = "needs servers"]
    async fn pytest(m) {
        install_toolchains(m);
        m.write("home/work/test_a.py", "def test_a(tmp_path):\n    assert (tmp_path / 'f').write_text('x') == 1\n");
        assert!(m.sandbox().passes("pytest").await.contains("1 passed"));
    }

    #[ignore = "needs servers"]
    async fn npm_test(m) {
        install_toolchains(m);
        write_node_project(m);
        m.outside("npm install ../../served/two.tgz");
        assert!(m.sandbox().passes("npm test").await.contains("pass 1"));
    }

    #[ignore = "needs servers"]
    async fn cargo_test(m) {
        install_toolchains(m);
        // This repository depends on memchr too, so it is downloaded.
        m.write("home/work/Cargo.toml", "[package]\nname = 'app'\nedition = '2021'\n[dependencies]\nmemchr = '2'\n");
        m.write("home/work/src/lib.rs", "#[test] fn finds() { assert_eq!(memchr::memchr(1, &[0, 1]), Some(1)) }");
        m.outside("cargo fetch");
        assert!(m.sandbox().passes("cargo test").await.contains("1 passed"));
        assert!(!m.sandbox().passes("cargo test").await.contains("Compiling"));
    }

    #[ignore = "needs servers"]
    async fn go_test(m) {
        install_toolchains(m);
        m.write("served/example.test/two@v1.0.0/two.go", "package two\nconst Two = 2\n");
        m.write("served/example.test/two/@v/v1.0.0.mod", "module example.test/two\n");
        m.write("home/work/go.mod", "module app\ngo 1.23\nrequire example.test/two v1.0.0\n");
        m.write(
            "home/work/a_test.go",
            "package app\nimport (\"testing\"; \"example.test/two\")\nfunc TestA(t *testing.T) { if two.Two != 2 { t.Fail() } }\n",
        );
        m.outside(
            r#"cd ../../served; export GOPROXY=file://$PWD
            python3 -c "import zipfile as z; z.ZipFile('example.test/two/@v/v1.0.0.zip', 'w').write('example.test/two@v1.0.0/two.go')"
            cd ../home/work; go mod tidy"#,
        );
        assert!(m.sandbox().passes("go test -v -vet=off").await.contains("--- PASS: TestA"));
    }

    #[ignore = "needs servers"]
    async fn npm_ci(m) {
        install_toolchains(m);
        write_node_project(m);
        let (_server, port) = serve(m, WEB_SERVER).await;
        m.outside(&format!("npm install http://127.0.0.1:{port}/two.tgz && rm -r node_modules ../.npm"));
        m.options.network = Some(true);
        assert!(m.sandbox().passes("npm ci && npm test && ls $npm_config_cache/_cacache").await.contains("pass 1"));
        assert!(!m.path("home/.npm").exists());
    }

    #[ignore = "needs servers"]
    async fn pip_install(m) {
        install_toolchains(m);
        m.write("served/two.py", "TWO = 2\n");
        m.write("served/two-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: two\nVersion: 1\n");
        m.write("served/two-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
        m.write("served/two-1.dist-info/RECORD", "");
        m.outside("cd ../../served && python3 -m zipfile -c two-1-py3-none-any.whl two.py two-1.dist-info");
        let (_server, port) = serve(m, WEB_SERVER).await;
        m.options.network = Some(true);
        m.sandbox().passes(&format!("python3 -m venv .venv && .venv/bin/pip install -f http://127.0.0.1:{port}/ two")).await;
        m.options.network = None;
        assert_eq!(m.sandbox().passes(".venv/bin/python -c 'import two; print(two.TWO)'").await, "2\n");
    }

    #[ignore = "needs servers"]
    async fn git_commit_and_push(m) {
        m.outside("git init -q --bare ../../served/app.git && git init -q .");
        let (_server, port) = serve(m, "git daemon --listen=127.0.0.1 --port=$0 --base-path=. --export-all --enable=receive-pack").await;
        m.outside(&format!("git remote add origin git://127.0.0.1:{port}/app.git"));
        m.sandbox().passes("touch file && git add file && git commit -m first").await;
        assert!(m.sandbox().fails("git push origin HEAD:main").await.contains("`sandbox.network`"));
        m.options.network = Some(true);
        m.sandbox().passes("git push origin HEAD:main").await;
        m.outside("git -C ../../served/app.git cat-file -e main:file");
    }
}
