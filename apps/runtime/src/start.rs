//! Wiring a plan into a running surface.

use std::sync::Arc;

use egui::{Context, Id};
use transom_core::{Catalog, Grant, Surface, Terms};
use transom_policy::{ConsentOptions, FirstOf, Oversight, key_holders, stdio};
use transom_protocol::{Commands, Dispatcher, RegistryError};
use transom_server::{Folders, Options, Runtime};

#[cfg(feature = "inspector")]
use crate::inspector::Inspector;
use crate::{
    Agents,
    agents::Running,
    builder::Plan,
    executor::Executor,
    host::{Hosting, Pipe, Role},
    in_app,
    overlay::Overlay,
};

/// Why an app's surface did not open.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct StartError(pub(crate) Cause);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error(transparent)]
    Server(#[from] transom_server::StartError),
    #[error(transparent)]
    Commands(#[from] RegistryError),
    #[error("an allowed chord cannot be read: {0}")]
    Chord(transom_core::Error),
    /// A plugin cannot be taken out of a context again.
    #[error("Transom has been started on this egui context before; start it once, and keep it")]
    Twice,
}

/// Kept in the context's data once it has the plugin.
#[derive(Clone)]
struct Taken;

pub(crate) fn start<S: 'static>(
    ctx: &Context,
    mut plan: Plan,
    commands: Commands<S>,
) -> Result<Agents<S>, Cause> {
    if ctx.data(|data| data.get_temp::<Taken>(Id::NULL)).is_some() {
        return Err(Cause::Twice);
    }
    plan.offer.manifest = commands.manifest()?;
    plan.offer.has_inspector = cfg!(feature = "inspector");
    let chords = plan.chords.iter().map(|chord| chord.parse()).collect::<Result<_, _>>();
    let chords = chords.map_err(Cause::Chord)?;
    let catalog = Catalog { commands: plan.offer.manifest.rules(), chords };

    let hosting = Hosting::of(ctx);
    let role = hosting.as_ref().map_or(Role::Windowed, |hosting| hosting.role);
    let executor = match &hosting {
        Some(hosting) => hosting.executor.clone(),
        None => Executor::on(Runtime::new()?),
    };
    let ceiling =
        if role == Role::Tested { Grant::EVERYTHING } else { plan.ceiling | plan.dev_powers };
    let options = transports(&plan, role);
    let oversight = oversight(&mut plan, role, &executor)?;

    ctx.data_mut(|data| data.insert_temp(Id::NULL, Taken));
    // Before the backend's plugin, so that the input that it sees is the person's alone.
    if role == Role::Windowed {
        Overlay::install(ctx, oversight.clone(), &plan);
    }
    let policy = oversight.clone();
    #[cfg(feature = "inspector")]
    let policy = Inspector::install(ctx, &plan.offer.name, policy);
    let terms = Terms { policy: Arc::new(policy), ceiling, catalog };
    let attach = |feed| transom_egui::attach(ctx, plan.exposure, feed);
    let surface = Surface::new(executor.clock.clone(), terms, attach);
    let dispatcher = Arc::new(Dispatcher::new(surface.clone(), plan.offer.clone()));
    let mut running = Running {
        #[cfg(feature = "inspector")]
        _inspector: Inspector::connect(ctx, dispatcher.clone(), &executor),
        server: None,
        surface,
        oversight,
        executor,
        alive: Arc::default(),
    };

    if let Some((options, runtime)) = options.zip(running.executor.runtime.as_ref()) {
        let server = runtime.serve(&plan.offer.name, dispatcher.clone(), options)?;
        if *server.endpoints() != transom_server::Endpoints::default() {
            announce(&format!("{} serves agents on {server}", plan.offer.name));
        }
        running.server = Some(server);
    }
    if let Some(hosting) = hosting {
        hosting.started(dispatcher, &running);
    }
    Ok(Agents::new(ctx.clone(), running, commands, plan.offer.manifest))
}

/// Gives `None` if there is nothing to open.
fn transports(plan: &Plan, role: Role) -> Option<Options> {
    let pipe = match role {
        Role::Tested | Role::Called => return None,
        Role::Piped(pipe, _) => Some(pipe),
        Role::Windowed | Role::Headless => None,
    };
    // A child process that only its parent can use stays out of the list of running apps.
    let may_admit = pipe.is_none() || plan.control.is_some();
    let listens = plan.policy.is_some() || (plan.asks_user && may_admit);

    let mut options = Options::new();
    if listens {
        options = options.unix_socket();
        #[cfg(feature = "http")]
        {
            options = options.http(0);
        }
    }
    if let Some((port, _)) = plan.control {
        options = options.control_port(port);
    }
    if let Some(folders) = &plan.folders {
        options = options.folders(folders.clone());
    }
    if plan.handles_signals {
        options = options.remove_files_on_signal();
    }
    #[cfg(feature = "mcp")]
    {
        options = options.tools(plan.tools);
    }
    match pipe {
        Some(Pipe::Lines) => Some(options.stdio()),
        #[cfg(feature = "mcp")]
        Some(Pipe::Mcp(tools)) => Some(options.mcp_stdio().tools(tools.unwrap_or(plan.tools))),
        None => (listens || plan.control.is_some()).then_some(options),
    }
}

fn oversight(plan: &mut Plan, role: Role, executor: &Executor) -> Result<Oversight, Cause> {
    let mut known = FirstOf::new().or(in_app::policy);
    if let Role::Piped(_, grant) = role {
        known = known.or(stdio(grant));
    }
    if let Some((_, grant)) = plan.control {
        known = known.or(key_holders(grant));
    }
    let (known, clock) = (known.or(plan.policy.take().unwrap_or_default()), executor.clock.clone());
    if !plan.asks_user || role != Role::Windowed {
        return Ok(Oversight::new(known, clock));
    }

    let file = || {
        let folders = plan.folders.clone().map_or_else(Folders::of_user, Ok)?;
        let id: transom_server::AppId = plan.offer.name.parse()?;
        Ok::<_, transom_server::StartError>(folders.data()?.join(format!("{id}.approvals")))
    };
    let options = ConsentOptions::new().ceiling(plan.ceiling).remember_in(file()?);
    Ok(Oversight::asking(known, clock, options))
}

/// Unlike `eprintln`, it does not panic if nobody is listening.
fn announce(line: &str) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "{line}");
}
