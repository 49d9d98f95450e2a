//! Callers, grants and times, in words for the person.

use std::{path::Path, time::Duration};

use egui::{Grid, Label, Ui};
use transom_core::{Capability, Channel, Grant};
use transom_policy::{Credential, Standing, Who};

/// What the system vouches for comes first. The claimed name is last, and says that it is claimed.
pub(super) fn identity(ui: &mut Ui, who: &Who) {
    let started =
        who.program.as_ref().zip(who.pid).map(|(path, pid)| format!("{path} (process {pid})"));
    let rows = [
        ("Program", Some(started.unwrap_or_else(|| program(who)))),
        ("Started by", who.parent_program.clone()),
        ("Has", credential(who.credential).map(str::to_owned)),
        ("Calls itself", who.name.as_ref().map(|name| format!("“{name}”"))),
    ];
    Grid::new("identity").num_columns(2).min_row_height(0.0).show(ui, |ui| {
        for (label, text) in rows.into_iter().filter_map(|(label, text)| Some((label, text?))) {
            ui.weak(label);
            ui.add(Label::new(text).wrap());
            ui.end_row();
        }
    });
}

/// The program in a few words.
pub(super) fn program(who: &Who) -> String {
    let name = |path: &String| {
        Path::new(path).file_name().unwrap_or_default().to_string_lossy().into_owned()
    };
    match (who.program.as_ref().map(name), who.parent_program.as_ref().map(name), who.channel) {
        (Some(program), Some(parent), _) => format!("{program}, started by {parent}"),
        (Some(program), None, _) => program,
        (None, _, Channel::InApp) => "this app".to_owned(),
        (None, _, Channel::Stdio) => "the one that started this app".to_owned(),
        (None, ..) => "an unknown program".to_owned(),
    }
}

/// Completes "It may …".
pub(super) fn grant(grant: Grant) -> String {
    let words = grant.capabilities().map(|capability| match capability {
        Capability::Read => "read what the app shows",
        Capability::Act => "click and type",
        Capability::ReadProtected => "read protected content",
        Capability::ActProtected => "use protected controls",
        Capability::ReadPrivate => "read private content",
        Capability::ActPrivate => "use private controls",
        Capability::EditTree => "use the developer's tools",
    });
    words.collect::<Vec<_>>().join(", and ")
}

pub(super) fn standing(standing: Standing) -> String {
    match standing {
        Standing::Admitted(held) => return format!("It may {}.", grant(held)),
        Standing::Asking => "It is asking for access.",
        Standing::Denied => "You denied it.",
        Standing::Stranger => "It has no access.",
        Standing::Revoked => "You revoked it.",
        Standing::Stopped => "It is stopped.",
    }
    .to_owned()
}

pub(super) fn duration(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds => format!("{} h", seconds / 3600),
    }
}

fn credential(credential: Credential) -> Option<&'static str> {
    match credential {
        Credential::Key => Some("the control key"),
        Credential::Token => Some("a token"),
        Credential::PairingToken
        | Credential::Channel
        | Credential::Process
        | Credential::Anonymous => None,
    }
}
