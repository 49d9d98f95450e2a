//! `ui.access`: what a grant can read and do in an app.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use transom_core::{Grant, Rights, Tier};

use super::{Context, Handler, Refusal};
use crate::{METHODS, commands::Signature, params::List};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Survey {
    /// The grant to ask about. By default your own
    r#as: Option<List<Grant>>,
}

#[derive(Serialize)]
struct Surveyed {
    #[serde(flatten)]
    rights: Rights,
    commands: Vec<Routine>,
    custom_methods: Vec<Routine>,
    methods: Vec<Standard>,
}

/// A piece of the app's own code.
#[derive(Serialize)]
struct Routine {
    name: String,
    run: bool,
    /// The grant can run it and read its result.
    read: bool,
    /// What it lacks to run it.
    missing: Grant,
    returns: Tier,
    mutates: bool,
}

#[derive(Serialize)]
struct Standard {
    name: &'static str,
    run: bool,
    missing: Grant,
}

impl Handler for Survey {
    async fn run(self, Context { access, app }: Context) -> Result<impl Serialize, Refusal> {
        let rights = access.rights(self.r#as.map_or(Grant::EVERYTHING, List::joined)).await?;
        let (grant, manifest) = (rights.grant, &app.offer.manifest);
        // An empty grant is turned away before any method is looked at.
        let covers = |needs| grant != Grant::NOTHING && grant.covers(needs);
        let routine = |Signature { name, needs, .. }: &Signature| Routine {
            name: name.clone(),
            run: covers(needs.grant()),
            read: covers(needs.grant() | Grant::to_read(needs.returns())),
            missing: needs.grant() - grant,
            returns: needs.returns(),
            mutates: needs.mutates(),
        };
        let served = app.version().methods;
        let standard = METHODS.iter().filter(|method| served.iter().any(|it| it == method.name));
        Ok(Surveyed {
            commands: manifest.commands.iter().map(|command| routine(&command.signature)).collect(),
            custom_methods: (manifest.own_methods().filter_map(|name| manifest.method(name)))
                .map(routine)
                .collect(),
            methods: standard
                .map(|method| Standard {
                    name: method.name,
                    run: covers(method.requires),
                    missing: method.requires - grant,
                })
                .collect(),
            rights,
        })
    }
}
