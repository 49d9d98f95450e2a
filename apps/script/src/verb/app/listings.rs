//! Results about an app as a whole, as lines for people.

use serde::Deserialize;
use transom_core::AppTime;
use transom_protocol::{CommandInfo, LogLine, Object, VersionInfo};

use crate::output::{DONE, lines};

pub(super) fn commands(commands: Vec<CommandInfo>) -> String {
    let width = commands.iter().map(|it| it.id.chars().count()).max().unwrap_or_default();
    lines(commands.into_iter().map(|it| {
        let params = it.params_text.filter(|params| !params.is_empty());
        columns([
            Some(format!("{:width$}", it.id)),
            Some(it.label),
            params,
            it.shortcut.map(|keys| format!("[{keys}]")),
            disabled(it.enabled, it.disabled_reason.as_deref()),
        ])
    }))
}

#[derive(Deserialize)]
pub(super) struct MenuBar {
    menus: Vec<MenuEntry>,
}

/// A menu, an item, or with no label a separator.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MenuEntry {
    label: Option<String>,
    id: Option<String>,
    accelerator: Option<String>,
    enabled: Option<bool>,
    disabled_reason: Option<String>,
    checked: Option<bool>,
    #[serde(default)]
    children: Vec<Self>,
}

pub(super) fn menus(bar: MenuBar) -> String {
    fn list(entries: Vec<MenuEntry>, indent: &str, out: &mut Vec<String>) {
        for it in entries {
            out.push(columns([
                Some(format!("{indent}{}", it.label.as_deref().unwrap_or("---"))),
                it.id.map(|id| format!("({id})")),
                it.accelerator.map(|keys| format!("[{keys}]")),
                it.checked.map(|on| if on { "[checked]" } else { "[unchecked]" }.to_owned()),
                disabled(it.enabled.unwrap_or(true), it.disabled_reason.as_deref()),
            ]));
            list(it.children, &format!("{indent}  "), out);
        }
    }

    let mut out = Vec::new();
    list(bar.menus, "", &mut out);
    lines(out)
}

#[derive(Deserialize)]
pub(super) struct Granted {
    grant: Vec<String>,
}

pub(super) fn grant(Granted { grant }: Granted) -> String {
    lines([grant.join(" ")])
}

#[derive(Deserialize)]
pub(super) struct Activity {
    activity: Vec<Deed>,
}

#[derive(Deserialize)]
struct Deed {
    method: String,
    subject: Option<String>,
    refusal: Option<String>,
}

pub(super) fn activity(Activity { activity }: Activity) -> String {
    lines(activity.into_iter().map(|Deed { method, subject, refusal }| {
        columns([Some(method), subject, refusal.map(|kind| format!("(refused: {kind})"))])
    }))
}

pub(super) fn version(VersionInfo { name, version, protocol, methods }: VersionInfo) -> String {
    let title = format!("{name} {version}");
    lines([
        format!("{}, protocol {protocol}", title.trim_end()),
        format!("methods: {}", methods.join(" ")),
    ])
}

#[derive(Deserialize)]
pub(super) struct Logs {
    lines: Vec<LogLine>,
}

pub(super) fn logs(logs: Logs) -> String {
    lines(logs.lines.into_iter().map(|LogLine { level, target, message, .. }| {
        format!("{:5} {target}: {message}", level.to_uppercase())
    }))
}

pub(super) fn members(object: Object) -> String {
    lines(object.into_iter().map(|(name, value)| format!("{name}: {value}")))
}

pub(super) fn time(AppTime { paused, time, .. }: AppTime) -> String {
    format!("{} at {time:.3} s", if paused { "paused" } else { "running" })
}

#[derive(Deserialize)]
pub(super) struct Scenes {
    scenes: Option<Vec<String>>,
}

pub(super) fn scenes(Scenes { scenes }: Scenes) -> String {
    scenes.map_or_else(|| DONE.to_owned(), lines)
}

fn disabled(enabled: bool, reason: Option<&str>) -> Option<String> {
    let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
    (!enabled).then(|| format!("(disabled{reason})"))
}

fn columns<const N: usize>(parts: [Option<String>; N]) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join("  ")
}
