//! Sockets and folders of a second user. Only root can make them: run with `--include-ignored`.

use std::{
    fs::{self, Permissions},
    io::{self, Read},
    net::{TcpListener, TcpStream},
    os::unix::{
        fs::{PermissionsExt, chown},
        net::{UnixListener, UnixStream},
    },
    path::Path,
};

use rustix::{process::Uid, thread::set_thread_uid};
use transom_wire::{Address, Client, ControlKey, Folders};

use crate::{
    app::{App, soon},
    client::call,
};

const NOBODY: u32 = 65534;

/// On Linux, one thread can give up root by itself.
async fn as_nobody<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (done, result) = tokio::sync::oneshot::channel();
    std::thread::spawn(|| {
        set_thread_uid(Uid::from_raw(NOBODY)).unwrap();
        _ = done.send(work());
    });
    soon(result).await.unwrap()
}

fn open_to_all(path: &Path) {
    fs::set_permissions(path, Permissions::from_mode(0o777)).unwrap();
}

fn heard(stream: impl Read) -> String {
    io::read_to_string(stream).unwrap()
}

#[tokio::test]
#[ignore = "needs root"]
async fn another_user_is_refused_on_every_socket() {
    let app = App::start();
    open_to_all(app.folder.path());
    open_to_all(&app.socket_path());
    let (path, port, http) = (app.socket_path(), app.port, app.http);
    let [unix, port, http] = as_nobody(move || {
        let tcp = |port| heard(TcpStream::connect(("127.0.0.1", port)).unwrap());
        [heard(UnixStream::connect(path).unwrap()), tcp(port), tcp(http)]
    })
    .await;

    assert_eq!(unix, "{\"ok\":false,\"error\":\"unauthorized\"}\n");
    assert_eq!(port, unix);
    assert!(http.starts_with("HTTP/1.1 403 ") && http.ends_with(&unix), "{http}");
}

#[tokio::test]
#[ignore = "needs root"]
async fn a_client_sends_nothing_to_another_users_socket() {
    let folder = tempfile::tempdir().unwrap();
    open_to_all(folder.path());
    let path = folder.path().join("theirs.sock");
    let theirs = path.clone();
    let (tcp, unix) = as_nobody(|| {
        (TcpListener::bind("127.0.0.1:0").unwrap(), UnixListener::bind(theirs).unwrap())
    })
    .await;

    for address in [Address::Port(tcp.local_addr().unwrap().port()), Address::Unix(path)] {
        let client = Client::new(address).with_key(ControlKey::generate());
        assert_eq!(call(&client, "ping").await.unwrap_err().kind(), Some("forbidden"));
    }
    assert_eq!(tcp.accept().unwrap().0.read(&mut [0]).unwrap_or_default(), 0);
    assert_eq!(heard(unix.accept().unwrap().0), "");
}

#[test]
#[ignore = "needs root"]
fn another_users_folder_or_key_file_is_not_used() {
    let folder = tempfile::tempdir().unwrap();
    let (folders, key_file) =
        (Folders::at(folder.path()), folder.path().join("control-key.local-7"));
    fs::write(&key_file, ControlKey::generate().as_str()).unwrap();
    chown(key_file, Some(NOBODY), None).unwrap();
    assert!(folders.control_key(7).unwrap_err().to_string().contains("another user"));

    chown(folder.path(), Some(NOBODY), None).unwrap();
    assert!(folders.runtime().unwrap_err().to_string().contains("another user"));
}
