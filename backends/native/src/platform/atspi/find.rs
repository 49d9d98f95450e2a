//! Finding the accessibility bus, and one app on it.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::timeout;
use transom_core::Error;
use zbus::connection::Builder;

use super::{
    AtSpi, Toolkit,
    line::{DAEMON, Line},
    mirror::Mirror,
    object::{APPLICATION, Object, ROOT},
};
use crate::{
    AttachError,
    platform::x11::{Display, Route},
    process::{choose, is_named, refuse_hosts},
};

const REGISTRY: &str = "org.a11y.atspi.Registry";
const DAEMON_PATH: &str = "/org/freedesktop/DBus";

/// How long apps have to give their names. One that is stopped must not hold up the search.
const ROLL_CALL: Duration = Duration::from_secs(1);

impl AtSpi {
    pub(crate) async fn find(wanted: &str) -> Result<Self, AttachError> {
        let bus = connect().await.map_err(AttachError::NoBus)?;
        let (peer, pid) = look_up(&bus, wanted).await?;
        refuse_hosts(pid)?;

        let bus = bus.to(&peer);
        let root = Object::new(&bus, ROOT);
        let (name, kit, version, socket) = tokio::try_join!(
            root.name(),
            root.get::<String>(APPLICATION, "ToolkitName"),
            root.get::<String>(APPLICATION, "Version"),
            root.call::<String>(APPLICATION, "GetApplicationBusAddress", &()),
        )?;
        let (kit, version) = (kit.unwrap_or_default(), version.unwrap_or_default());
        let toolkit = match (kit.to_lowercase().as_str(), version.starts_with('3')) {
            ("gtk", true) => Toolkit::Gtk3,
            ("gtk", false) => Toolkit::Gtk4,
            ("qt", _) => Toolkit::Qt,
            _ => Toolkit::Other,
        };
        listen(&bus, &peer, toolkit).await?;

        // Other kinds of address can name a host, or a program to run.
        let direct = match socket.filter(|address| address.starts_with("unix:")) {
            Some(address) => dial(&address).await.map(|line| (line.to(&peer), address)),
            None => None,
        };
        let route = if toolkit == Toolkit::Gtk4 { Route::Devices } else { Route::Addressed };
        Ok(Self {
            name: name.unwrap_or_else(|| program(pid)),
            pid,
            toolkit,
            version: format!("{kit} {version}"),
            bus,
            direct,
            display: Display::showing(pid, route),
            mirror: Mirror::default(),
        })
    }
}

/// A sandbox can hide the socket that an app names.
pub(super) async fn dial(address: &str) -> Option<Line> {
    Line::open(Builder::address(address).map(Builder::p2p)).await.ok()
}

async fn connect() -> Result<Line, String> {
    let given = std::env::var("AT_SPI_BUS_ADDRESS").ok().filter(|address| !address.is_empty());
    let address = if let Some(address) = given {
        address
    } else {
        let launcher = Line::open(Builder::session()).await?.to("org.a11y.Bus");
        let address = launcher.call(("/org/a11y/bus", "org.a11y.Bus", "GetAddress"), &()).await;
        address.ok().flatten().ok_or("the session bus knows of none")?
    };
    Line::open(Builder::address(address.as_str())).await
}

/// The app's name on the bus, and its process id.
async fn look_up(bus: &Line, wanted: &str) -> Result<(String, u32), AttachError> {
    let apps = Object::new(&bus.to(REGISTRY), ROOT).children().await;
    let apps = apps.map_err(|_| AttachError::NoBus("its registry does not answer".to_owned()))?;
    let daemon = bus.to(DAEMON);
    let process = async |(peer, _)| {
        let pid = daemon.call((DAEMON_PATH, DAEMON, "GetConnectionUnixProcessID"), &peer).await;
        pid.ok().flatten().map(|pid| (peer, (program(pid), pid)))
    };
    let apps = join_all(apps.into_iter().map(process)).await;
    let (peers, mut apps): (Vec<String>, Vec<_>) = apps.into_iter().flatten().unzip();

    if !apps.iter().any(|app| is_named(app, wanted)) {
        let rename = async |(peer, (name, _)): (&String, &mut (String, u32))| {
            let line = bus.to(peer);
            if let Ok(Ok(Some(own))) = timeout(ROLL_CALL, Object::new(&line, ROOT).name()).await {
                *name = own;
            }
        };
        join_all(peers.iter().zip(&mut apps).map(rename)).await;
    }
    let chosen = choose(wanted, apps.clone())?;
    let found = peers.into_iter().zip(apps).nth(chosen);
    Ok(found.map(|(peer, (_, pid))| (peer, pid)).unwrap_or_default())
}

fn program(pid: u32) -> String {
    let path = std::fs::read_link(format!("/proc/{pid}/exe")).unwrap_or_default();
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Asks for this one app's signals, and for word of its end.
async fn listen(bus: &Line, peer: &str, toolkit: Toolkit) -> Result<(), Error> {
    let daemon = bus.to(DAEMON);
    let add =
        async |rule: String| daemon.call::<()>((DAEMON_PATH, DAEMON, "AddMatch"), &rule).await;
    add(format!("type='signal',sender='{DAEMON}',member='NameOwnerChanged',arg0='{peer}'")).await?;
    if toolkit.reports_changes() {
        for kind in ["Object", "Window"] {
            add(format!("type='signal',sender='{peer}',interface='org.a11y.atspi.Event.{kind}'"))
                .await?;
            let register = ("/org/a11y/atspi/registry", REGISTRY, "RegisterEvent");
            bus.to(REGISTRY).call::<()>(register, &format!("{kind}:")).await?;
        }
    }
    Ok(())
}
